package terraformplan

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Headers are matched line by line. An HCL parser would be more exact, but its
// packages do work at start-up, which every hook would pay for.
var (
	blockHeader = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(?:terraform\s*\{\s*)?(\w+)(?:\s+"?([\w-]+)"?)?(?:\s+"?([\w-]+)"?)?\s*\{`)
	})
	sourceArgument = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\{)\s*source\s*=\s*"([^"]*)"`) })
)

// read adds one file's blocks to the module.
func (m *module) read(file string, content []byte) {
	m.first = cmp.Or(m.first, file)
	if strings.HasSuffix(file, ".json") {
		m.readJSON(file, content)
		return
	}
	call, inComment := "", false
	for i, line := range strings.Split(string(content), "\n") {
		if inComment = inComment || strings.HasPrefix(strings.TrimSpace(line), "/*"); inComment {
			inComment = !strings.Contains(line, "*/")
			continue
		}
		if header := blockHeader().FindStringSubmatch(line); header != nil {
			m.declare(place{file, i + 1}, header[1], header[2], header[3])
			if header[1] == "module" {
				call = header[2]
			}
		}
		if source := sourceArgument().FindStringSubmatch(line); source != nil && call != "" {
			m.call(file, call, source[1])
			call = ""
		}
	}
}

func (m *module) readJSON(file string, content []byte) {
	line, counted := 1, 0
	at := func(key gjson.Result) place {
		if key.Index > counted {
			line, counted = line+bytes.Count(content[counted:key.Index], []byte("\n")), key.Index
		}
		return place{file, line}
	}
	for kind, blocks := range gjson.ParseBytes(content).ForEach {
		for label, body := range blocks.ForEach {
			if kind.Str == "module" {
				m.declare(at(label), kind.Str, label.Str, "")
				m.call(file, label.Str, body.Get("source").Str)
				continue
			}
			for name := range body.ForEach {
				if kind.Str == "terraform" {
					m.declare(at(name), label.Str, name.Str, "")
				} else {
					m.declare(at(name), kind.Str, label.Str, name.Str)
				}
			}
		}
	}
}

// declare notes a block by its kind and labels.
func (m *module) declare(at place, kind, first, second string) {
	switch {
	case kind == "resource" && second != "":
		m.blocks[first+"."+second] = at
		m.remote = m.remote || first != "terraform_data"
	case (kind == "data" || kind == "ephemeral") && second != "":
		m.blocks[kind+"."+first+"."+second] = at
		m.remote = true
	case kind == "module":
		m.blocks["module."+first] = at
	case kind == "backend" && first != "local", kind == "cloud", kind == "provider", kind == "required_providers":
		m.remote = true
	}
}

func (m *module) call(file, name, source string) {
	if strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") {
		m.calls[name] = path.Join(path.Dir(file), source)
	} else {
		m.remote = true
	}
}
