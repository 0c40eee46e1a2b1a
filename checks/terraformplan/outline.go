package terraformplan

import (
	"cmp"
	"context"
	"os"
	"path"
	"strings"

	"github.com/gatepost/gatepost/checks/internal/parser"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// load reads the modules in the given folders and all that they call.
func (m *modules) load(ctx context.Context, dirs []string) error {
	var files []wire.File
	for _, dir := range dirs {
		if m.byDir[dir] == nil {
			m.byDir[dir] = &module{blocks: map[string]place{}, calls: map[string]string{}}
			files = append(files, m.sources(dir)...)
		}
	}
	outlines, err := parser.Outline(ctx, files)
	if err != nil || len(files) == 0 {
		return err
	}
	var called []string
	for i, file := range files {
		owner := m.byDir[path.Dir(file.Name)]
		owner.first = cmp.Or(owner.first, file.Name)
		for _, block := range outlines[i] {
			if callee := owner.declare(file.Name, block); callee != "" {
				called = append(called, callee)
			}
		}
	}
	return m.load(ctx, called)
}

// sources returns a module's files. Terraform reports those that cannot be read.
func (m *modules) sources(dir string) []wire.File {
	var files []wire.File
	entries, _ := os.ReadDir(m.tree.Abs(dir)) // The folder may lie outside the project.
	for _, entry := range entries {
		if name := path.Join(dir, entry.Name()); isSource(name) {
			if content, err := m.tree.ReadFile(name); err == nil {
				files = append(files, wire.File{Name: name, Content: text.UTF8(content)})
			}
		}
	}
	return files
}

// declare notes a block. For a call of a local module it returns that module's folder.
func (m *module) declare(file string, block wire.Block) (callee string) {
	at, name := place{file, block.Line}, strings.Join(block.Labels, ".")
	switch block.Type {
	case "resource":
		m.blocks[name] = at
		m.remote = m.remote || block.Labels[0] != "terraform_data"
	case "data", "ephemeral":
		m.blocks[block.Type+"."+name], m.remote = at, true
	case "module":
		m.blocks["module."+name] = at
		if strings.HasPrefix(block.Source, "./") || strings.HasPrefix(block.Source, "../") {
			m.calls[name] = path.Join(path.Dir(file), block.Source)
			return m.calls[name]
		}
		m.remote = true
	case "backend":
		m.remote = m.remote || name != "local"
	case "cloud", "provider", "required_providers":
		m.remote = true
	}
	return ""
}
