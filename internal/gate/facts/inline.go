package facts

import (
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/inline"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// interpreter follows the code that Python, Node and their like are given.
func (c *call) interpreter() {
	language, _, _ := strings.Cut(c.args.Name, ".")
	rest, code := c.args.Rest, c.args.Values(usage.Inline)
	c.touchFiles()
	switch {
	case c.args.Is("dry") || c.asksOnly():
	case c.args.RestRole == usage.Module:
		c.start(rest, c.In)
		return
	case c.args.RestRole == usage.Task:
		c.packageScript(rest[0], rest[1:])
		return
	case len(code) > 0:
		c.touchLines(rest)
		c.runInline(language, strings.Join(code, "\n"), rest)
	case language == "awk" || c.args.Is("batch"):
	case len(rest) > 0 && isURL(rest[0]):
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

func isURL(word string) bool {
	return strings.HasPrefix(word, "https://") || strings.HasPrefix(word, "http://")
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
	if slices.Contains([]string{"deno", "bun"}, language) {
		language = "node"
	}
	if language == "" {
		return
	}
	if language != "awk" || shell.Known(code) {
		var ok bool
		if code, ok = c.visible(code); !ok {
			return
		}
	}
	inner, unknown := *c, c.session.Derive("$(…)")
	inline.Scan(inline.Program{Language: inline.Language(language), Code: code, Args: args, Unknown: unknown,
		PrintsResult: language == "node" && c.args.Has("-p", "--print", "-pe")}, codeHost{&inner, unknown})
}

// codeHost turns what inline code does into the facts of its interpreter.
type codeHost struct {
	*call
	// unknown is the unknown part for the values that the code computes.
	unknown string
}

func (w codeHost) Variable(name string) string { return w.variable(name) }
func (w codeHost) Nest(work func())            { w.session.Nest(work) }
func (w codeHost) Spend(bytes int) bool        { return w.session.Spend(0, bytes) }
func (w codeHost) Chdir(dir string)            { w.Dir = w.Enter(w.Dir, dir) }
func (w codeHost) Eval(string)                 { w.unseen(UnknownCode, "code that "+w.name+" computes", w.index, nil) }

func (w codeHost) Print(text string) {
	if len(w.session.Sources(text).Variables) > 0 {
		w.print(w.result(text))
	}
}

// child returns the call from which the code starts a program.
func (w codeHost) child(dir string) *call {
	inner := *w.call
	if w.In.Kind != shell.Terminal {
		inner.In = noInput()
	}
	if dir != "" {
		inner.Dir = w.Enter(w.Dir, dir)
	}
	return &inner
}

func (w codeHost) Shell(code, dir string) { w.child(dir).runCode(code, "sh", []string{}) }
func (w codeHost) Exec(words []string, dir string) {
	if len(words) > 1 && words[0] == w.unknown {
		words[0] = "program" // Scripts look their tools up; the arguments can still be judged.
	}
	child := w.child(dir)
	child.start(words, child.In)
}

func (w codeHost) Touch(name string, access inline.Access, recursive bool) {
	at := w.reach(name)
	if at.recursive = recursive; access == inline.Delete && recursive {
		at.name = name
	}
	w.touch(at, Access(access))
}

// reach returns a path that the code names. Scripts compute their paths all the
// time, so one that cannot be worked out is taken to be in the working folder.
func (w codeHost) reach(name string) reach {
	if strings.HasPrefix(name, w.unknown) {
		name = "./" + name
	}
	return reach{dir: w.Dir, name: name, command: w.index}
}

func (w codeHost) Write(name, text string) {
	w.expose(text, Written, w.index)
	w.write(w.reach(name), text, true)
}

func (w codeHost) Request(r inline.Request) {
	w.fetchers[w.index] = true
	w.request(request{method: r.Method, url: r.URL, headers: r.Headers, body: r.Body, hasBody: r.HasBody, dir: w.Dir, command: w.index})
}
