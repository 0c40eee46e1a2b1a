package facts

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts/bash"
	"github.com/gatepost/gatepost/internal/gate/facts/inline"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// tool finds the facts of a tool call.
func (f frame) tool(e event.Event) {
	at := reach{dir: f.found.Cwd, name: f.toolPath(e.Arg("path")), command: NoCommand, literal: true}
	switch e.Tool {
	case event.Shell:
		f.commandLine(e)
	case event.Read:
		f.touch(at, Read)
	case event.Write, event.Edit:
		at.edits = e.Tool == event.Edit
		f.write(at, e.Arg("content"), at.edits)
	case event.Delete:
		file := f.places.ResolveParent(at.dir, at.name)
		at.recursive = f.places.IsDir(file) || path.Dir(file) == "/" || strings.HasSuffix(at.name, "/")
		f.touch(at, Delete)
	case event.Search:
		f.search(e)
	case event.WebFetch:
		f.request(request{method: "GET", url: e.Arg("url"), dir: at.dir, command: NoCommand})
	case event.MCP:
		f.mcpPaths(e)
		f.mcpRequests(e)
		f.mcpCode(e)
	}
}

// toolPath expands a path as clients' file tools do. A missing one is unknown.
func (f frame) toolPath(name string) string {
	if name == "" {
		return f.session.Derive("$path")
	}
	for _, prefix := range [...]string{"$HOME/", "${HOME}/"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			name = "~/" + rest
		}
	}
	return f.places.ExpandHome(strings.TrimPrefix(name, "file://"))
}

func (f frame) commandLine(e event.Event) {
	line, isText := e.Args["command"].(string)
	if !isText {
		f.unseen(Unparsed, "a command that is not text", NoCommand, nil)
		return
	}
	env := map[string]string{}
	given, _ := e.Args["env"].(map[string]any)
	for name, value := range given {
		env[name], _ = value.(string)
	}
	f.runLine(e.Arg("shell"), line, env)
}

func (f frame) search(e event.Event) {
	at := reach{dir: f.found.Cwd, name: ".", command: NoCommand, recursive: true}
	if e.Arg("path") != "" {
		at.name = f.toolPath(e.Arg("path"))
	}
	if namesOnly, _ := e.Args["names_only"].(bool); namesOnly {
		f.touch(at, List)
		return
	}
	f.touch(at, Read)
	if glob := e.Arg("glob"); glob != "" && glob[0] != '!' {
		at.name += "/**/" + strings.TrimPrefix(glob, "**/")
		f.touch(at, Read)
	}
}

// mcpPaths finds the files that an MCP tool's input names under the usual keys.
func (f frame) mcpPaths(e event.Event) {
	input, _ := e.Args["input"].(map[string]any)
	access := mcpAccess(strings.ToLower(e.Arg("name")))
	for _, key := range slices.Sorted(maps.Keys(input)) {
		plain := strings.TrimSuffix(strings.ToLower(key), "s")
		if !strings.HasSuffix(plain, "path") && !slices.Contains([]string{"file", "filename", "source", "destination"},
			plain) {
			continue
		}
		values, isList := input[key].([]any)
		if !isList {
			values = []any{input[key]}
		}
		for _, value := range values {
			if name, _ := value.(string); name != "" && !strings.Contains(name, "\n") {
				f.touch(reach{dir: f.found.Cwd, name: f.toolPath(name), command: NoCommand}, access)
			}
		}
	}
}

// mcpRequests finds the page that an MCP tool opens, and the addresses in the code
// that it gives to a browser.
func (f frame) mcpRequests(e event.Event) {
	input, _ := e.Args["input"].(map[string]any)
	url, _ := input["url"].(string)
	if scheme, _, _ := strings.Cut(url, ":"); strings.ContainsAny(url, ":.") && url[0] != '/' &&
		!slices.Contains([]string{"about", "file", "data", "chrome"}, scheme) {
		f.request(request{method: "GET", url: url, command: NoCommand})
	}
	for _, key := range [...]string{"function", "script", "code", "expression"} {
		code, _ := input[key].(string)
		endsWord := func(c rune) bool { return strings.ContainsRune(" \n'\"`()", c) }
		for word := range strings.FieldsFuncSeq(code, endsWord) {
			if inline.IsURL(word) {
				f.request(request{method: "GET", url: word, command: NoCommand})
			}
		}
	}
}

// mcpCode follows the commands or the code that an MCP tool is given to run.
func (f frame) mcpCode(e event.Event) {
	if !usage.ToolRuns.Names(strings.ToLower(e.Arg("name"))) {
		return
	}
	input, _ := e.Args["input"].(map[string]any)
	jobs, _ := input["commands"].([]any)
	for _, job := range append(slices.Clip(jobs), input) {
		fields, _ := job.(map[string]any)
		given := event.Event{Args: fields}
		line, code := given.Arg("command"), given.Arg("code")
		switch given.Arg("language") {
		case "shell", "bash", "sh":
			line = cmp.Or(code, line)
		case "javascript", "typescript":
			line = "node -e " + bash.Quote(code)
		case "python":
			line = "python -c " + bash.Quote(code)
		}
		if dir := given.Arg("cwd"); line != "" && dir != "" {
			line = "cd " + bash.Quote(dir) + "\n" + line
		}
		if line != "" {
			f.runLine("", line, map[string]string{})
		}
	}
}

// mcpAccess reads what an MCP tool does to files from its name.
func mcpAccess(name string) Access {
	switch {
	case !usage.ToolOnFiles.Names(name):
		return Mention
	case usage.ToolLists.Names(name):
		return List
	case usage.ToolDeletes.Names(name) && !strings.Contains(name, "lines") && !strings.Contains(name, "symbol"):
		return Delete
	case usage.ToolWrites.Names(name) || usage.ToolDeletes.Names(name):
		return Write
	case usage.ToolReads.Names(name):
		return Read
	}
	return Mention
}
