package facts

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
	"github.com/gatepost/gatepost/internal/gate/facts/world"
)

const (
	// maxScannedFile bounds how much of one file is searched for credentials, and
	// maxScanned how much of all files.
	maxScannedFile = 1 << 20
	maxScanned     = 8 << 20
	// maxStaged bounds the new files of a git add whose content is searched.
	maxStaged = 200
	// secretValue is the kind of a credential that only its file and name give away.
	secretValue = "value in a secret file"
)

// scan returns the start of a text file, while the event's allowance lasts.
func (f *finder) scan(file string, limit int) string {
	if f.scanned > maxScanned || f.ctx.Err() != nil {
		return ""
	}
	text, _ := world.Read(f.world, file, limit)
	if f.scanned += len(text); strings.Contains(text[:min(len(text), 1024)], "\x00") {
		return ""
	}
	return text
}

// credentialIn returns the kind of the first credential in a file's text, or "".
func credentialIn(file, text string) string {
	for _, match := range secret.FindIn(file, text) {
		if !match.Doubtful {
			return match.Kind
		}
	}
	return ""
}

// findShownCredentials looks into the files that the action shows or searches.
func (f *finder) findShownCredentials() {
	if !f.asksState {
		return
	}
	for i, p := range f.found.Paths {
		folder, _, _ := strings.Cut(f.reaches[i].file, "/**/")
		if p.Access == Read && (!p.Unknown || shell.Known(folder)) && p.Zone != place.Remote && p.Zone != place.Device {
			f.findShownCredential(i, p)
		}
	}
}

func (f *finder) findShownCredential(index int, p Path) {
	var c *call
	if p.Command != NoCommand {
		if c = f.calls[p.Command]; !c.showsFiles() {
			return
		}
	}
	s := f.searchOf(c)
	if s == nil && !p.Wildcard {
		s = f.searchOf(f.filterOf(c))
	}
	folder, pattern, anyDepth := strings.Cut(f.reaches[index].file, "/**")
	switch {
	case anyDepth && c != nil && !c.args.Is("recursive"): // The files come from find.
		s = cmp.Or(s, &search{finder: f, command: p.Command})
		s.narrowToListed(strings.TrimPrefix(pattern, "/"))
		s.folder(folder)
	case anyDepth || p.Wildcard && !p.Recursive: // Each match is a path of its own.
	case s != nil && p.Recursive && !f.places.IsFile(p.Path):
		if !p.Wildcard {
			s.folder(p.Path)
		}
	case s != nil && s.showsOnlySettings(p.Path):
		f.found.Paths[index].Access = Use
	case s != nil:
		f.found.Paths[index].Credential = s.credentialIn(p.Path, f.scan(p.Path, maxScannedFile))
	case !p.Recursive:
		f.found.Paths[index].Credential = credentialIn(p.Path, c.shownPart(f.scan(p.Path, maxScannedFile)))
	}
}

// showsFiles reports whether the command may print what it reads. Code that is
// typed on the command line is taken to, if it prints at all.
func (c *call) showsFiles() bool {
	switch c.args.Name {
	case "git.grep":
		return true
	case "git.diff":
		return c.args.Has("--no-index") || c.args.Operands[0] != "diff"
	case "git.show":
		return slices.ContainsFunc(c.args.Operands, isRevisionPath)
	case "python", "node", "ruby", "perl":
		code := c.args.Value(usage.Inline) + c.In.Text()
		return strings.Contains(code, "print") || strings.Contains(code, "console.log") ||
			strings.Contains(code, "puts")
	}
	return c.printsFiles()
}

// shownPart returns the part of a file that the command prints, where that is
// easy to tell, and otherwise all of it. A nil command is a file tool.
func (c *call) shownPart(text string) string {
	if c == nil {
		return text
	}
	lines := func(from, to string) string {
		first, err1 := strconv.Atoi(from)
		last, err2 := strconv.Atoi(to)
		all := strings.SplitAfter(text, "\n")
		if err1 != nil || err2 != nil || first < 1 || last < first || strings.Contains(text, "PRIVATE KEY") {
			return text
		}
		return strings.Join(all[min(first-1, len(all)):min(last, len(all))], "")
	}
	switch script := c.args.Value(usage.Pattern); {
	case c.name == "head" && len(c.args.Flags) > 0 && !c.args.Has("-c", "--bytes"):
		return lines("1", cmp.Or(c.option("-n", "--lines"), c.args.Flags[0][1:]))
	case c.name == "sed" && c.args.Has("-n") && len(c.args.Values(usage.Pattern)) == 1 &&
		strings.HasSuffix(script, "p"):
		from, to, _ := strings.Cut(strings.TrimSuffix(script, "p"), ",")
		return lines(from, cmp.Or(to, from))
	case c.name == "jq" && (script == "keys" || strings.HasSuffix(strings.ReplaceAll(script, " ", ""), "|keys") &&
		!strings.Contains(script, ",")):
		return ""
	case c.name == "yq" && len(script) > 1 && script[0] == '.' && !strings.ContainsAny(script, ` |,(?"*+/`):
		key, _, _ := strings.Cut(strings.ReplaceAll(script[1:], "[", "."), ".")
		return yamlEntry(text, key)
	case c.name == "jq" && len(script) > 1 && script[0] == '.' && !strings.ContainsAny(script, ` |,[(?"*`) &&
		gjson.Valid(text):
		return `"` + script[strings.LastIndexByte(script, '.')+1:] + `": ` + gjson.Get(text, script[1:]).Raw
	}
	return text
}

// yamlEntry returns the lines of a top-level key. If there are none, or they may
// refer to others, it returns the whole text.
func yamlEntry(text, key string) string {
	var entry strings.Builder
	inside := false
	for line := range strings.Lines(text) {
		if !strings.ContainsAny(line[:1], " -#\r\n") {
			inside = strings.HasPrefix(line, key+":")
		}
		if inside {
			entry.WriteString(line)
		}
	}
	if entry.Len() == 0 || strings.Contains(entry.String(), "*") {
		return text
	}
	return entry.String()
}

// addCredential adds a file in which a credential was found to the paths.
func (f *finder) addCredential(file, kind string, command int, access Access) {
	if kind == "" {
		return
	}
	frame{finder: f}.addPath(file, true, reach{command: command, literal: true}, access)
	for i, p := range f.found.Paths {
		if p.Path == file && p.Command == command && p.Access == access {
			f.found.Paths[i].Credential = kind
		}
	}
}

// findPrintedSettings looks into the settings that a command prints with their
// credentials in them.
func (c *call) findPrintedSettings() {
	words := c.args.Operands
	if !c.asksState || c.isRemote() || len(words) == 0 || c.reach != fullyShown {
		return
	}
	shows := func(file, text string) { c.addCredential(file, credentialIn(file, text), c.index, Read) }
	switch phrase := c.name + " " + strings.Join(words[:min(2, len(words))], " "); {
	case phrase == "claude mcp get":
		for _, file := range []string{c.places.Home + "/.claude.json", c.places.Resolve(c.Dir, ".mcp.json")} {
			text := c.scan(file, maxScannedFile)
			server := "mcpServers." + gjson.Escape(words[len(words)-1])
			shows(file, gjson.Get(text, server).Raw+gjson.Get(text, "projects."+gjson.Escape(c.Dir)+"."+server).Raw)
		}
	case phrase == "git remote" && c.args.Has("-v", "--verbose"), phrase == "git remote get-url",
		phrase == "git remote show",
		c.args.Name == "git.config" && (c.args.Has("-l", "--list", "--get-regexp") || phrase == "git config list" ||
			strings.HasSuffix(words[len(words)-1], ".url")) && !c.args.Has("--global", "--system"):
		if repo := c.gitRepository(); repo != nil {
			shows(repo.Common+"/config", c.scan(repo.Common+"/config", maxScannedFile))
		}
	case c.args.Name == "docker.compose" && words[len(words)-1] == "config" &&
		!c.args.Has("-q", "--quiet", "--services", "--volumes", "--images", "--profiles", "--no-interpolate"):
		file := c.places.Resolve(c.Dir, cmp.Or(c.option("--env-file"), ".env"))
		if text := c.scan(file, maxScannedFile); secret.Redact(text) != text {
			c.addCredential(file, secretValue, c.index, Read)
		}
	}
}

// findStagedSecrets adds the secret files that git add would start to track.
func (c *call) findStagedSecrets() {
	if c.args.Name != "git.add" || c.args.Is("dry") || c.args.Has("-u", "--update") {
		return
	}
	repo, specs := c.gitRepository(), c.args.Operands[1:]
	if repo == nil {
		return
	}
	if len(specs) == 0 && c.args.Has("-A", "--all") {
		specs = []string{repo.Top}
	}
	var files []string
	for _, spec := range specs {
		files = append(files, c.newFiles(repo, spec)...)
	}
	ignoredNow := strings.Fields(c.written[repo.Top+"/.gitignore"])
	for i, file := range files {
		kind := ""
		if i < maxStaged {
			kind = credentialIn(file, c.scan(file, maxScannedFile/8))
		}
		if secret.IsFile(file) {
			kind = cmp.Or(kind, secretValue)
		}
		if c.args.Has("-f", "--force") || !matchesAny(ignoredNow, path.Base(file)) {
			c.addCredential(file, kind, c.index, Mention)
		}
	}
}

// newFiles returns the untracked files that git add takes for a pathspec.
func (c *call) newFiles(repo *world.Repository, spec string) (files []string) {
	file, pattern := c.places.Resolve(c.Dir, spec), "*"
	if strings.HasPrefix(spec, ":/") {
		file = repo.Top
	}
	for place.HasWildcard(path.Base(file)) {
		file, pattern = path.Dir(file), cmp.Or(strings.TrimPrefix(pattern, "*"), path.Base(file))
	}
	if !shell.Known(file) || !isWithin(file, repo.Top) {
		return nil
	}
	if !c.places.IsDir(file) {
		if tracked, _ := repo.Tracked(nameIn(repo, file)); len(tracked) > 0 || !c.places.Exists(file) {
			return nil
		}
		return []string{file}
	}
	var names []string
	if c.args.Has("-f", "--force") {
		names, _ = repo.Names(c.ctx, "ls-files", "-z", "--others", "--", "./"+nameIn(repo, file))
	} else {
		names, _ = c.untracked(repo, file)
	}
	for _, name := range names {
		if matchesAny([]string{pattern}, path.Base(name)) {
			files = append(files, repo.Top+"/"+name)
		}
	}
	return files
}

// matchesAny reports whether one of the patterns matches a file's own name.
func matchesAny(patterns []string, base string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := doublestar.Match(path.Base(pattern), base)
		return matched
	})
}
