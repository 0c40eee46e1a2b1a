package facts

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/gate/facts/generated"
	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/world"
)

const (
	// maxNamed bounds the files or other work that one fact names.
	maxNamed = 5
	// maxUnsaved bounds the unsaved files that are looked at for one path.
	maxUnsaved = 200
	// maxWalked bounds the folder entries that are looked at for one event.
	maxWalked = 200_000
)

// inventory sorts the files at a path by what could bring them back.
type inventory struct {
	*finder
	at *reached
	// root is the folder from which names say whether a file is output.
	root string
	// byScript is set when one of the project's scripts deletes the path.
	byScript bool
	// enough is the number of unsaved files at which the answer is clear.
	enough int
	// tracked holds the standing of the tracked files, from the repositories in loaded.
	tracked map[string]world.Standing
	loaded  map[*world.Repository]bool

	exists, complete          bool
	files, inGit, output, own int
	unsaved                   []string
}

func (f *finder) takeInventory(p *Path, at *reached, sign generated.Sign) *inventory {
	v := &inventory{finder: f, at: at, root: strings.TrimSuffix(p.Path, "/"+p.Name),
		byScript: p.Script != "" && p.Access == Delete, enough: maxNamed,
		tracked: map[string]world.Standing{}, loaded: map[*world.Repository]bool{}, complete: true}
	if repo := f.repository(path.Dir(p.Path)); p.Repository != "" && repo != nil {
		v.root = repo.Top
	}
	if p.Access == Write {
		v.enough = maxUnsaved
	}
	switch {
	case !p.Wildcard:
		entry := f.world.Look(at.file)
		if v.exists = entry.Exists; entry.Exists {
			v.add(at.file, entry.Dir)
		}
	case sign == generated.Certain && !secret.IsFile(p.Base):
		v.exists, v.files, v.output = true, 1, 1
	default:
		v.match(v.root, strings.Split(strings.TrimPrefix(at.file, v.root+"/"), "/"))
	}
	v.unsaved = v.unsaved[:min(len(v.unsaved), v.enough)]
	return v
}

func (v *inventory) name(file string) string { return strings.TrimPrefix(file, v.root+"/") }

// goesOn reports whether there is reason and time to look at more files.
func (v *inventory) goesOn() bool {
	v.walked++
	v.complete = v.complete && v.walked < maxWalked && v.ctx.Err() == nil
	return v.complete && len(v.unsaved) < v.enough
}

func (v *inventory) list(dir string) []fs.DirEntry {
	entries, err := v.world.List(dir, -1)
	v.complete = v.complete && (err == nil || !v.world.Look(dir).Dir)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}

// match adds what the parts of a pattern select below a folder. Unlike a shell,
// it lets * match hidden files, as find does.
func (v *inventory) match(dir string, parts []string) {
	part, rest := parts[0], parts[1:]
	step := func(file string, isDir bool) {
		if len(rest) > 0 {
			v.match(file, rest)
		} else if v.exists = true; !isDir || v.at.recursive {
			v.add(file, isDir)
		}
	}
	if !place.HasWildcard(part) {
		if entry := v.world.Look(dir + "/" + part); entry.Exists {
			step(dir+"/"+part, entry.Dir)
		}
		return
	}
	if part == "**" && len(rest) > 0 {
		v.match(dir, rest)
	}
	for _, entry := range v.list(dir) {
		file := dir + "/" + entry.Name()
		matched, _ := path.Match(strings.ReplaceAll(part, "[!", "[^"), entry.Name())
		switch {
		case !v.goesOn():
			return
		case part == "**" && entry.IsDir():
			if entry.Name() != ".git" && !v.isOutputFolder(file) {
				v.match(file, parts)
			}
		case matched && (part != "**" || len(rest) == 0):
			step(file, entry.IsDir())
		}
	}
}

func (v *inventory) isOutputFolder(dir string) bool {
	sign, _ := generated.Of(v.name(dir) + "/")
	return sign == generated.Certain
}

// add counts a file, or the files below a folder.
func (v *inventory) add(file string, isDir bool) {
	if source := v.at.copyOf; source != "" && !v.world.Look(source+strings.TrimPrefix(file, v.at.file)).Exists {
		return // A copy overwrites only what its source has.
	}
	if !isDir || path.Base(file) == ".git" {
		v.addFile(file, isDir)
		return
	}
	if v.isOutputFolder(file) {
		v.files, v.output = v.files+1, v.output+1
		return
	}
	entries := v.list(file)
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return generated.MarksOutput(entry.Name()) }) &&
		file != v.root {
		v.files, v.output = v.files+1, v.output+1
		return
	}
	if !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".git" }) &&
		isWithin(path.Dir(file), v.at.file) {
		v.repositories[file] = v.repository(path.Dir(file)) // This spares a look for .git.
	}
	for _, entry := range entries {
		if v.goesOn() {
			v.add(file+"/"+entry.Name(), entry.IsDir())
		}
	}
}

// lookUp reports whether git tracks a file, and has it as it is. It asks about the
// whole path at once, or for a pattern about each file that matches.
func (v *inventory) lookUp(repo *world.Repository, file string) (isTracked, isUnchanged bool) {
	if repo == nil {
		return false, false
	}
	if !v.loaded[repo] {
		asked := file
		if v.at.copyOf == "" && (v.at.literal || !place.HasWildcard(v.name(v.at.file))) {
			if asked, v.loaded[repo] = v.at.file, true; !isWithin(asked, repo.Top) {
				asked = repo.Top
			}
		}
		entries, err := repo.Tracked(nameIn(repo, asked))
		for i, standing := range repo.Compare(v.ctx, entries) {
			v.tracked[repo.Top+"/"+entries[i].Name] = standing
		}
		v.complete = v.complete && err == nil && v.ctx.Err() == nil
	}
	standing, isTracked := v.tracked[file]
	return isTracked, standing == world.Unchanged
}

func (v *inventory) addFile(file string, isDir bool) {
	if path.Base(file) == ".git" && !isDir {
		return // It only points to a repository that lies elsewhere.
	}
	v.files++
	repo := v.repository(path.Dir(file))
	isTracked, isUnchanged := v.lookUp(repo, file)
	if isUnchanged {
		v.inGit++
		return
	}
	sign, folder := generated.Of(v.name(file))
	if generated.IsData(v.name(file)) || secret.IsFile(file) {
		sign = generated.None
	} else if v.byScript && sign < generated.Possible {
		sign, folder = generated.Possible, v.name(v.at.file)
	}
	switch folder = v.root + "/" + folder; {
	case !v.complete:
	case sign == generated.Certain, !isTracked && sign == generated.Likely && v.isPlainOutput(repo, folder, file):
		v.output++
	case !isTracked && v.isOwn(file):
		v.own++
	case !isTracked && (sign > generated.None && v.isIgnored(repo, folder, file) || v.isProgram(file) ||
		v.isCopyFromProject(file)):
		v.output++
	default:
		v.unsaved = append(v.unsaved, file)
	}
}

// isPlainOutput reports whether a file in a folder such as build is output even
// if git does not ignore it: it is no source, and git keeps nothing there.
func (v *inventory) isPlainOutput(repo *world.Repository, folder, file string) bool {
	if generated.IsSource(file) || path.Base(folder) == "public" && !v.holdsPages(folder) {
		return false
	}
	if repo == nil || !isWithin(folder, repo.Top) {
		return true
	}
	tracked, err := repo.Tracked(nameIn(repo, folder))
	return err == nil && len(tracked) == 0
}

// holdsPages tells a site's output from the public files of a web application.
func (v *inventory) holdsPages(folder string) bool {
	return v.places.Exists(folder+"/index.html") || v.places.Exists(folder+"/sitemap.xml") ||
		v.places.IsDir(path.Dir(folder)+"/content")
}

// isCopyFromProject reports whether a file in a worktree is the same as the project's
// file of that name, as environment files often are.
func (v *inventory) isCopyFromProject(file string) bool {
	zone, name := v.places.Locate(file)
	if original := v.places.Root + "/" + name; zone == place.Worktree && !v.isChanged(original) {
		copied, err := world.Read(v.world, file, maxScannedFile)
		content, missing := world.Read(v.world, original, maxScannedFile)
		return err == nil && missing == nil && copied == content
	}
	return false
}

// isChanged reports whether the action changes a file.
func (f *finder) isChanged(file string) bool {
	return len(f.changedEarlier(f.now(), file, NoCommand)) > 0
}

// isIgnored reports whether git ignores an untracked file. It asks git once for
// the folder that holds it.
func (v *inventory) isIgnored(repo *world.Repository, folder, file string) bool {
	if repo == nil {
		return false
	}
	if !isWithin(folder, repo.Top) || !isWithin(file, folder) {
		folder = repo.Top
	}
	visible, err := v.untracked(repo, folder)
	_, isVisible := slices.BinarySearch(visible, nameIn(repo, file))
	return err == nil && !isVisible
}

// untracked returns the sorted files at or below a path that git neither tracks
// nor ignores.
func (f *finder) untracked(repo *world.Repository, file string) ([]string, error) {
	names, ok := f.unignored[file]
	if ok {
		return names, nil
	}
	names, err := repo.Names(f.ctx, "ls-files", "-z", "--others", "--exclude-standard", "--", "./"+nameIn(repo, file))
	if err == nil {
		slices.Sort(names)
		f.unignored[file] = names
	}
	return names, err
}

func (v *inventory) isProgram(file string) bool {
	const magicBytes = 4
	if extension := path.Ext(file); extension != "" && extension != ".exe" && extension != ".wasm" {
		return false
	}
	start, _ := world.Read(v.world, file, magicBytes)
	return generated.IsProgram(start)
}
