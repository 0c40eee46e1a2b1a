package facts

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/inline"
	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// maxTests bounds the test files that are read for one command.
const maxTests = 32

// readNewTests finds what the tests of a test runner would delete, if git does not
// have them as they are.
func (c *call) readNewTests() {
	if !c.asksState || c.isRemote() || !c.args.IsA(usage.Tester, c.name) || c.asksOnly() {
		return
	}
	files := c.namedTests()
	if len(files) == 0 {
		files = c.ownTests()
	}
	for _, file := range files[max(0, len(files)-maxTests):] {
		c.findDeletesIn(file)
	}
}

// Import finds what a module beside a new script would delete.
func (h codeHost) Import(module string) {
	dir, endings := h.Dir, []string{".py"}
	if h.program.File != "" {
		dir = path.Dir(h.program.File)
	}
	switch {
	case !h.asksState || h.isRemote() || module == "" || !shell.Known(module):
		return
	case h.program.Language == inline.Python:
		module = strings.ReplaceAll(module, ".", "/")
	case h.program.Language == inline.JavaScript && module[0] == '.':
		module, endings = strings.TrimSuffix(module, ".js"), []string{"", ".js", ".ts"}
	default:
		return
	}
	for _, ending := range endings {
		file := h.places.Resolve(dir, module+ending)
		if _, written := h.written[file]; isReadInline(file) && (written || h.places.IsFile(file)) && !h.established() {
			h.findDeletesIn(file)
		}
	}
}

// readGoFolder finds what the main.go of a package that go run is given would delete.
func (c *call) readGoFolder(words []string) {
	if c.asksState && !c.isRemote() && len(words) > 0 && strings.HasPrefix(words[0], ".") && shell.Known(words[0]) {
		c.findDeletesIn(c.places.Resolve(c.Dir, words[0]+"/main.go"))
	}
}

// findDeletesIn reads a test or a module, unless git has it as it is.
func (c *call) findDeletesIn(file string) {
	code, written := c.written[file]
	if !written && !c.isInstalled(file) && !c.isCommitted(file) {
		code, _ = c.places.ReadFile(file, MaxScriptBytes)
	}
	if in, ok := c.inScript(c.scriptName(file)); ok && code != "" {
		inner := *c
		inner.frame, inner.index = in, c.record()
		program := inline.Program{
			Language: inline.Language(languageByExtension(file)), Code: code, File: file,
			Unknown: c.session.Derive("$(…)"),
		}
		never := func() bool { return false }
		inline.Scan(program, deletesHost{codeHost{call: &inner, unknown: program.Unknown, established: never}})
	}
}

func isReadInline(file string) bool {
	return slices.Contains([]string{"python", "node", "ruby"}, languageByExtension(file))
}

// namedTests returns the test files among the command's words.
func (c *call) namedTests() (files []string) {
	for _, word := range c.Words[1:] {
		if name, _, _ := strings.Cut(word, "::"); shell.Known(name) && name[:min(1, len(name))] != "-" &&
			isReadInline(name) {
			files = append(files, c.places.Resolve(c.Dir, name))
		}
	}
	return files
}

// ownTests returns the test files below the working folder that the run has written.
func (c *call) ownTests() (files []string) {
	for _, note := range c.memory.Notes {
		if note.Kind == OwnFile {
			files = append(files, note.Name)
		}
	}
	dir := c.places.Resolve("/", c.Dir)
	return slices.DeleteFunc(append(files, slices.Sorted(maps.Keys(c.written))...), func(file string) bool {
		base := strings.ToLower(path.Base(file))
		return !isWithin(file, dir) || !isReadInline(file) ||
			!strings.Contains(base, "test") && !strings.Contains(base, "spec")
	})
}

// deletesHost keeps only the deletes whose place can be told. A test's requests and
// commands mostly go to stand-ins, and most of a module is never called.
type deletesHost struct{ codeHost }

func (h deletesHost) Touch(name string, access place.Access, recursive bool) {
	if file := h.Enter(h.Dir, name); access == Delete && shell.Known(name+file) {
		h.codeHost.Touch(name, access, recursive)
	}
}

func (deletesHost) Shell(_, _ string)         {}
func (deletesHost) Exec([]string, string)     {}
func (deletesHost) Write(_, _ string, _ bool) {}
func (deletesHost) Request(inline.Request)    {}
func (deletesHost) Print(string)              {}
func (deletesHost) Eval(string)               {}
func (deletesHost) Import(string)             {}
