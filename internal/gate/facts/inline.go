package facts

import (
	"slices"
	"strings"
	"sync"

	"github.com/gatepost/gatepost/internal/gate/facts/inline"
	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// interpreter follows the code that Python, Node and their like are given.
func (c *call) interpreter() {
	language, _, _ := strings.Cut(c.args.Name, ".")
	rest, code := c.args.Rest, c.args.Values(usage.Inline)
	c.touchFiles()
	switch {
	case c.args.Is("dry") || c.asksOnly() || c.name == "py" && len(rest) == 0 &&
		c.args.Has("-V", "--version", "-0", "--list"):
	case c.args.RestRole == usage.Module:
		c.runModule(rest)
		return
	case c.args.RestRole == usage.Task:
		c.packageScript(rest[0], rest[1:])
		return
	case len(code) > 0:
		c.touchLines(rest)
		c.runInline(language, strings.Join(code, "\n"), rest)
	case language == "awk" || c.args.Is("batch"):
	case len(rest) > 0 && inline.IsURL(rest[0]):
		c.unseen(Downloaded, rest[0], c.index, nil)
	case len(rest) > 0 && !namesInput(rest[0]):
		c.scriptCall(rest).runFile(language)
		return
	default:
		if text, ok := c.codeFromInput(); ok {
			c.runInline(language, text, rest[min(1, len(rest)):])
		}
	}
	if c.args.Is("interactive") && c.In.Kind == shell.Terminal {
		c.unseen(Waiting, c.name, c.index, nil)
	}
	c.print(c.output())
}

// runModule follows python -m, whose module may be a script in the working folder.
func (c *call) runModule(words []string) {
	c.start(words, c.In)
	base := strings.ReplaceAll(words[0], ".", "/")
	for _, name := range [...]string{base + ".py", base + "/__main__.py"} {
		file := c.places.Resolve(c.Dir, name)
		if _, written := c.written[file]; c.args.Name == "python" && (written || c.places.Exists(file)) {
			c.scriptCall(append([]string{name}, words[1:]...)).runFile("python")
			return
		}
	}
}

// touchLines records the files that perl -p and ruby -n go through.
func (c *call) touchLines(names []string) {
	for _, name := range names {
		if c.args.Is("filter") || c.args.Is("inplace") {
			c.touchInput(usage.Arg{Role: usage.Read, Value: name}, c.at(name))
		}
	}
}

func (c *call) runInline(language, code string, args []string) {
	if language != "awk" || shell.Known(code) {
		var ok bool
		if code, ok = c.visible(code); !ok {
			return
		}
	}
	c.readProgram(inline.Program{
		Language: inline.Language(language), Code: code, Args: args,
		PrintsResult: language == "node" && c.args.Has("-p", "--print", "-pe"),
	})
}

// runProgramFile follows a script in a language that is read inline, unless it is
// asked for something that it knows to be harmless.
func (c *call) runProgramFile(language, file, code string) {
	offers := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(code, word) })
	}
	asksHelp := c.args.Has("--help", "-h") &&
		offers("--help", "argparse", "click", "typer", "commander", "yargs", "optparse")
	if language != "" && !asksHelp && (!c.args.Has("--dry-run") || !offers("dry-run", "dry_run", "dryRun")) {
		c.readProgram(inline.Program{Language: inline.Language(language), Code: code, File: file, Args: c.Words[1:]})
	}
}

func (c *call) readProgram(program inline.Program) {
	if program.Language == "deno" || program.Language == "bun" {
		program.Language = inline.JavaScript
	}
	program.Unknown = c.session.Derive("$(…)")
	established := sync.OnceValue(func() bool {
		_, written := c.written[program.File]
		return program.File != "" && !written && c.isCommitted(program.File)
	})
	inline.Scan(program, codeHost{call: new(*c), unknown: program.Unknown, established: established, program: program})
}

// codeHost turns what a program does into the facts of its interpreter.
//
// A script that is committed and unchanged is established: the project's people
// wrote or accepted it. It is judged by what it certainly does, and what it
// computes raises no objection.
type codeHost struct {
	*call
	// unknown is the unknown part for the values that the code computes.
	unknown     string
	established func() bool
	program     inline.Program
}

func (h codeHost) IsEstablished() bool         { return h.established() }
func (h codeHost) Variable(name string) string { return h.variable(name) }
func (h codeHost) Nest(work func())            { h.session.Nest(work) }
func (h codeHost) Spend(bytes int) bool        { return h.session.Spend(0, bytes) }
func (h codeHost) Chdir(dir string)            { h.Dir = h.Enter(h.Dir, dir) }

func (h codeHost) Eval(string) {
	if !h.established() {
		h.unseen(UnknownCode, "code that "+h.name+" computes", h.index, nil)
	}
}

func (h codeHost) Print(text string) {
	if sources := h.session.Sources(text); len(sources.Variables)+len(sources.Producers) > 0 {
		h.print(h.result(text))
	}
}

// child returns the call from which the code starts a program.
func (h codeHost) child(dir string) *call {
	inner := *h.call
	if h.In.Kind != shell.Terminal || h.script() != "" {
		inner.In = noInput()
	}
	if dir != "" {
		inner.Dir = h.Enter(h.Dir, h.reach(dir).name)
	}
	return &inner
}

// excused returns text in which, for an established script, nothing unknown counts
// as a program or a place to write.
func (h codeHost) excused(text string) string {
	if shell.Known(text) || !h.established() {
		return text
	}
	return strings.Map(func(r rune) rune {
		if part, unknown := h.session.Sole(string(r)); unknown {
			part.Defaulted = true
			return []rune(h.session.NewUnknown(part))[0]
		}
		return r
	}, text)
}

func (h codeHost) Shell(code, dir string) {
	if !shell.StartsUnknown(code) || !h.established() {
		h.child(dir).runCode(h.excused(code), "sh", []string{})
	}
}

func (h codeHost) Exec(words []string, dir string) {
	if len(words) > 1 && words[0] == h.unknown {
		words[0] = "program" // Scripts look their tools up; the arguments can still be judged.
	}
	for i, word := range words {
		words[i] = h.excused(word)
	}
	child := h.child(dir)
	child.start(words, child.In)
}

// isComputed reports whether an established script computes a path that is not
// known to lie outside the project.
func (h codeHost) isComputed(at reach) bool {
	file := h.Enter(at.dir, at.name)
	if shell.Known(file) {
		return false
	}
	zone, _ := h.places.Locate(file)
	return (zone == place.Unknown || zone.InWorkspace()) && h.established()
}

func (h codeHost) Touch(name string, access place.Access, recursive bool) {
	at := h.reach(name)
	if at.recursive = recursive; access == Delete && recursive {
		at.name = name
	}
	if access == Read && isEnvFile(name) && h.established() {
		access = Use // It loads its own settings.
	}
	if !h.isComputed(at) {
		h.touch(at, access)
	}
}

// reach returns a path that the code names. Scripts compute their paths all the
// time, so one that cannot be worked out is taken to be in the working folder.
func (h codeHost) reach(name string) reach {
	if strings.HasPrefix(name, h.unknown) {
		name = "./" + name
	}
	return reach{dir: h.Dir, name: name, command: h.index}
}

func (h codeHost) Write(name, text string, added bool) {
	at := h.reach(name)
	if h.expose(text, Written, h.index); !h.isComputed(at) {
		// The text is only what could be worked out, so the rest of the file is unknown.
		at.edits = !added
		h.write(at, text, true)
	}
}

func (h codeHost) Request(r inline.Request) {
	h.fetchers[h.index] = true
	if _, host, _ := splitURL(r.URL); shell.StartsUnknown(host) && h.established() {
		return
	}
	h.request(request{
		method: r.Method, url: r.URL, headers: r.Headers, body: r.Body, hasBody: r.HasBody,
		dir: h.Dir, command: h.index,
	})
}
