package facts

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/gate/facts/generated"
	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
	"github.com/gatepost/gatepost/internal/gate/facts/world"
)

func (d *discard) checkout() {
	var reset []string // The branch that is started afresh.
	for _, arg := range d.args.Args {
		if arg.Role == usage.Text && slices.Contains([]string{"-B", "-C", "--force-create"}, arg.Flag) {
			reset = append(reset, arg.Value)
		}
	}
	switches := d.args.Operands[0] == "switch" || d.args.Has("-b", "-B", "--orphan", "--detach")
	revision, files := "", d.files
	if len(d.words) > 0 {
		revision, files = d.words[0], slices.Concat(d.words[1:], files)
	}
	if revision == "-" {
		revision = "@{-1}"
	}
	if revision != "" && !switches && len(d.files) == 0 && d.isTrackedPath(revision) {
		revision, files = "", d.words
	}
	switch {
	case len(files) > 0 && !switches:
		d.overwrite(files, revision, revision != "")
	case d.isForced():
		if revision != "" && !d.repo.HasRef(d.ctx, "refs/heads/"+revision) &&
			d.repo.HasRef(d.ctx, "refs/remotes/origin/"+revision) {
			revision = "origin/" + revision
		}
		d.overwrite([]string{":/"}, cmp.Or(revision, "HEAD"), true)
	default:
		d.Known = !d.earlier.tree && !d.earlier.history || switches || d.repo.HasRef(d.ctx, "refs/heads/"+revision)
	}
	if revision != "" && len(files) == 0 && d.repo.Branch(d.ctx) == "" && !d.earlier.branch {
		d.abandon("HEAD", revision)
	}
	if len(reset) > 0 {
		d.abandonBranch(reset[len(reset)-1], cmp.Or(revision, "HEAD"))
	}
}

// isTrackedPath reports whether git would take a lone word for files.
func (d *discard) isTrackedPath(word string) bool {
	return !d.repo.HasRef(d.ctx, "refs/heads/"+word) && len(d.selected([]string{word})) > 0
}

func (d *discard) restore() {
	staged := d.args.Has("--staged", "-S")
	if staged && !d.args.Has("--worktree", "-W") {
		return
	}
	sources := slices.Concat([]string{""}, d.args.Options["-s"], d.args.Options["--source"])
	source := sources[len(sources)-1]
	if staged {
		source = cmp.Or(source, "HEAD")
	}
	if d.Known = !strings.HasPrefix(source, "-") && shell.Known(source); d.Known {
		d.overwrite(slices.Concat(d.words, d.files), source, staged)
	}
}

// remove is git rm, which refuses to lose anything unless it is forced.
func (d *discard) remove() {
	if d.isForced() && !d.args.Is("dry") {
		d.overwrite(slices.Concat(d.words, d.files), "", true)
	}
}

// pathspec returns the name from the top of the working tree that a pathspec
// stands for. One with git's magic is taken to select everything.
func (d *discard) pathspec(spec string) string {
	if strings.HasPrefix(spec, ":") {
		return ""
	}
	file := d.places.ResolveParent(d.Dir, spec)
	d.Known = d.Known && isWithin(file, d.repo.Top)
	return nameIn(d.repo, file)
}

// selected returns the entries of the index that pathspecs may select.
func (d *discard) selected(specs []string) (entries []world.Tracked) {
	for _, spec := range specs {
		name := d.pathspec(spec)
		folder, ending := name, ""
		if at := strings.IndexAny(name, "*?["); at >= 0 && place.HasWildcard(name) {
			folder, ending = strings.TrimSuffix(name[:strings.LastIndexByte(name[:at], '/')+1], "/"),
				name[strings.LastIndexAny(name, "*?]")+1:]
		}
		found, err := d.repo.Tracked(folder)
		if d.Known = d.Known && err == nil; len(specs) == 1 && ending == "" {
			return found
		}
		for _, entry := range found {
			if strings.HasSuffix(entry.Name, ending) || strings.Contains(entry.Name, ending+"/") {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// overwrite finds the uncommitted work in files that get the content of a
// revision, or else of the index. With resetsIndex, staged work is lost too.
func (d *discard) overwrite(specs []string, revision string, resetsIndex bool) {
	names := make([]string, len(specs))
	for i, spec := range specs {
		names[i] = d.pathspec(spec)
	}
	var changed []string
	if !d.isSaved(specs, revision) {
		d.Known = d.Known && !d.earlier.files && !d.earlier.tree && !d.earlier.history &&
			!slices.ContainsFunc(names, func(name string) bool {
				return len(d.changedEarlier(d.earlier, path.Join(d.repo.Top, name), d.index)) > 0
			})
		changed = d.changedFiles(specs, resetsIndex)
	}
	if revision != "" {
		// The revision may have files that are untracked here.
		for _, name := range d.differences(revision)["D"] {
			if slices.ContainsFunc(names, func(spec string) bool { return spec == "" || isWithin(name, spec) }) &&
				d.world.Look(d.repo.Top+"/"+name).Exists {
				changed = append(changed, name)
			}
		}
	}
	for i, name := range slices.Compact(changed) {
		if sign, _ := generated.Of(name); sign != generated.Certain || generated.IsSource(name) || isEnvFile(name) {
			d.lose("uncommitted changes to " + name)
		}
		if i < maxDiscarded {
			d.touch(reach{dir: d.repo.Top, name: name, command: d.index, literal: true}, Write)
		}
	}
}

// changedFiles returns the selected files that differ from the index or, with
// staged, also from HEAD.
func (d *discard) changedFiles(specs []string, staged bool) (changed []string) {
	entries := d.selected(specs)
	compared := make(chan []world.Standing, 1)
	go func() { compared <- d.repo.Compare(d.ctx, entries) }()
	isStaged := map[string]bool{}
	if staged {
		differences := d.differences("HEAD")
		for _, name := range slices.Concat(differences["A"], differences["M"], differences["T"]) {
			isStaged[name] = true
		}
	}
	picksSide := d.args.Has("--ours", "--theirs", "--conflict", "--merge", "-m")
	for i, standing := range <-compared {
		if entry := entries[i]; (standing == world.Changed || isStaged[entry.Name]) && (!entry.Unmerged || !picksSide) {
			changed = append(changed, entry.Name)
		}
	}
	return changed
}

// differences returns the names in which the index differs from a revision, by
// git's letter for the difference.
func (d *discard) differences(revision string) map[string][]string {
	names := map[string][]string{}
	for pair := range slices.Chunk(d.git("diff-index", "--cached", "-z", "--name-status", revision, "--"), 2) {
		names[pair[0]] = append(names[pair[0]], pair[len(pair)-1])
	}
	return names
}

func (d *discard) clean() {
	var ignores, folders []string
	if !d.args.Has("-x") {
		ignores = append(ignores, "--exclude-standard")
	}
	for _, pattern := range slices.Concat(d.args.Options["-e"], d.args.Options["--exclude"]) {
		ignores = append(ignores, "--exclude="+pattern)
	}
	list := func(within []string, flags ...string) []string {
		return d.git(slices.Concat([]string{"ls-files", "-z", "--others"}, ignores, flags, []string{"--"}, within)...)
	}
	specs := slices.Concat(d.words, d.files)
	takesFolders := d.args.Has("-d") || len(specs) > 0
	if len(specs) == 0 {
		specs = []string{"."}
	}
	for _, spec := range specs {
		name := d.pathspec(spec)
		for place.HasWildcard(name) {
			name = path.Dir(name)
		}
		folders = append(folders, "./"+name)
		d.Known = d.Known && !slices.ContainsFunc(d.changedEarlier(d.earlier, path.Join(d.repo.Top, name), d.index),
			func(i int) bool { return d.reaches[i].movedIn })
	}
	flags := []string{"--directory"}
	if d.args.Has("-X") {
		flags = append(flags, "--ignored")
	}
	names := list(folders, flags...)
	if !takesFolders {
		names = slices.DeleteFunc(names, isFolder)
	}
	if len(ignores) > 0 && !d.args.Has("-X") && slices.ContainsFunc(names, isFolder) {
		// git keeps a folder that holds an ignored file, and takes only the other files from it.
		ignored := list(folders, "--directory", "--ignored")
		var emptied []string
		names = slices.DeleteFunc(names, func(name string) bool {
			stays := isFolder(name) &&
				slices.ContainsFunc(ignored, func(file string) bool { return strings.HasPrefix(file, name) })
			if stays {
				emptied = append(emptied, "./"+name)
			}
			return stays
		})
		if len(emptied) > 0 {
			names = append(names, list(emptied)...)
		}
	}
	d.Known = d.Known && len(names) <= maxDiscarded && !d.earlier.tree && !d.earlier.history
	for _, name := range names[:min(len(names), maxDiscarded)] {
		d.delete(d.repo.Top + "/" + strings.TrimSuffix(name, "/"))
	}
}

// isFolder reports whether a name that git lists is a folder's.
func isFolder(name string) bool { return strings.HasSuffix(name, "/") }

// delete adds a file or folder that git removes, with what that would lose.
func (d *discard) delete(file string) {
	index := len(d.found.Paths)
	d.touch(reach{dir: "/", name: file, command: d.index, literal: true, recursive: true}, Delete)
	if index == len(d.found.Paths) {
		d.Known = false
		return
	}
	state := d.findState(index)
	d.Known = d.Known && state.Known
	for _, name := range state.Unsaved {
		d.lose(name)
	}
}

func (d *discard) worktree() {
	dir := d.places.Resolve(d.Dir, d.words[1])
	if !d.world.Look(dir).Dir {
		d.Known = d.isMadeByLine(dir, "git.worktree.add")
		return
	}
	if zone, _ := d.places.Locate(dir); !zone.InWorkspace() && !d.isForced() {
		return
	}
	if d.delete(dir); !d.isForced() {
		// Unless it is forced, git refuses to lose anything but ignored files.
		d.Known = true
		d.Work = slices.DeleteFunc(d.Work, func(file string) bool {
			return !secret.IsFile(file) && !generated.IsData(file)
		})
	}
}
