package install

import (
	"bytes"
	"path/filepath"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/base/version"
	"github.com/gatepost/gatepost/internal/ci/github"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/setup/starter"
)

// configure plans gatepost.yaml: a new one for a project that has none, and the
// context that the person agrees to import.
func (p *Plan) configure(request Request) (err error) {
	dir, scope := p.target.Root, agent.Shared // The configuration is there to be committed.
	if p.target.Scope == agent.User {
		if dir, err = userdir.Config(); err != nil {
			return err
		}
		scope = agent.User
	}
	path := filepath.Join(dir, project.ConfigFile)
	current, err := readFile(path)
	if err != nil {
		return p.failed(path, err)
	}
	content := current
	if current == nil && scope != agent.User {
		var notes []string
		content, notes = starter.Config(dir, request.Catalog)
		p.Notes = append(p.Notes, notes...)
	}
	for _, client := range request.Clients {
		if client.Setup.Imports != nil {
			if content, err = p.importContext(request, client.Setup.Imports(p.target), path, content); err != nil {
				return p.failed(path, err)
			}
		}
	}
	if !bytes.Equal(content, current) {
		if err := p.putFile(path, content, scope, "configuration"); err != nil {
			return err
		}
	}
	return p.addSchema(content, request.Catalog)
}

func (p *Plan) importContext(request Request, found agent.Import, path string, content []byte) ([]byte, error) {
	for _, skipped := range found.Skipped {
		p.note("%s is not imported: %s", found.Source, skipped)
	}
	for i, entry := range found.Entries {
		if name, inside := fspath.Relative(filepath.Dir(path), entry.ContentFile); inside {
			found.Entries[i].ContentFile = name
		} else if name, inside := fspath.Relative(p.target.Home, entry.ContentFile); inside {
			found.Entries[i].ContentFile = "~/" + name
		}
	}
	if len(found.Entries) == 0 {
		return content, nil
	}
	extended, err := starter.AddContext(content, found.Entries, request.Catalog)
	switch {
	case err != nil || bytes.Equal(extended, content):
		return content, err
	case p.target.Scope == agent.Personal && p.tracked(path):
		p.step("%s has entries to import, but git tracks %s; add --shared, or --user for your own settings",
			found.Source, p.Display(path))
	case request.Import(found, p.Display(path)):
		p.step("switch off %s, or the agent gets its text twice", found.Source)
		return extended, nil
	default:
		p.step("to import the entries of %s into %s, run init again with --yes", found.Source, p.Display(path))
	}
	return content, nil
}

// addSchema keeps the schema that a configuration names for editors up to date.
func (p *Plan) addSchema(configuration []byte, catalog []*checks.Check) error {
	path := filepath.Join(p.target.Root, starter.SchemaFile)
	named, linked := bytes.Contains(configuration, []byte(starter.SchemaFile)), project.Resolve(path) != path
	if !named || linked || p.target.Scope == agent.User || p.target.Scope == agent.Personal && p.tracked(path) {
		return nil
	}
	schema, err := config.Schema(catalog)
	if err != nil {
		return err
	}
	return p.putFile(path, schema, p.target.Scope, "schema for editors")
}

func (p *Plan) addWorkflow() error {
	path := filepath.Join(p.repo.top, ".github", "workflows", "gatepost.yml")
	if fspath.Exists(path) {
		p.note("%s is there already and is kept", p.Display(path))
		return nil
	}
	if version.Repository == "" {
		p.step("in %s, replace OWNER with the account that hosts gatepost", p.Display(path))
	}
	dir, _ := fspath.Relative(p.repo.top, p.target.Root)
	return p.putFile(path, github.Workflow(dir), agent.Shared, "checks pull requests")
}

func (p *Plan) putFile(path string, content []byte, scope agent.Scope, purpose string) error {
	return p.put(part{Purpose: purpose, Scope: scope, file: agent.File{Path: path, Content: content}})
}
