package facts

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts/bash"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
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
		f.write(at, e.Arg("content"), true)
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
	if dialect := e.Arg("shell"); isOtherDialect(programName(dialect)) {
		f.unseen(OtherDialect, dialect, NoCommand, nil)
		return
	}
	env := map[string]string{}
	given, _ := e.Args["env"].(map[string]any)
	for name, value := range given {
		env[name], _ = value.(string)
	}
	bash.New(&f.session, shell.Start{Host: f, Dir: f.found.Cwd, Given: f.given, Env: env, Name: "bash",
		In: shell.NewStream(shell.Terminal, ""), Out: shell.NewStream(shell.Terminal, "")}).Run(line)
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
		if !strings.HasSuffix(plain, "path") && !slices.Contains([]string{"file", "filename", "source", "destination"}, plain) {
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

// mcpAccess reads what an MCP tool does to files from its name.
func mcpAccess(name string) Access {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
	}
	switch {
	case !has("file", "director"):
		return Mention
	case has("list", "info", "tree", "search"):
		return List
	case has("delete", "remove"):
		return Delete
	case has("write", "edit", "create", "move"):
		return Write
	case has("read", "get"):
		return Read
	}
	return Mention
}
