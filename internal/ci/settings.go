package ci

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate"
)

// settings is a project's configuration and gate, in the base or on disk.
type settings struct {
	root string
	// files is the base. It is nil for the settings on disk.
	files  fs.FS
	config *config.Config
	gate   *gate.Gate
	// absent says that there is no gatepost.yaml.
	absent bool
	// err says what is broken. The defaults then stand in for that part.
	err error
}

func loadSettings(root string, files fs.FS, catalog []*checks.Check) (*settings, error) {
	s := &settings{root: root, files: files}
	if files == nil {
		files = os.DirFS(root)
	}
	_, err := fs.Stat(files, project.ConfigFile)
	s.absent = errors.Is(err, fs.ErrNotExist)
	own, err := config.LoadProject(files, catalog)
	if err != nil {
		s.err, own = err, &config.Config{ApprovalOwner: salvageOwners(files)}
	}
	if s.config, err = config.WithManaged(config.Merge(new(config.Config), own)); err != nil {
		return nil, err
	}
	s.config.Scopes = nil // They limit agents' runs, and a change belongs to none.
	if s.gate, err = gate.New(gate.Options{Root: root, Config: s.config, PolicyFS: s.files}); err == nil {
		return s, nil
	}
	s.err = cmp.Or(s.err, err)
	managedOnly, err := config.WithManaged(&config.Config{Catalog: catalog})
	if err == nil {
		s.gate, err = gate.New(gate.Options{Root: root, Config: managedOnly})
	}
	return s, err
}

// salvageOwners reads the owners out of a configuration that is wrong elsewhere,
// so that a typing error does not hand their right to everyone.
func salvageOwners(files fs.FS) config.ApprovalOwner {
	content, _ := fs.ReadFile(files, project.ConfigFile)
	var sections map[string]any
	_ = yaml.Unmarshal(content, &sections) // What does not even parse names nobody.
	content, _ = yaml.Marshal(map[string]any{"approval_owner": sections["approval_owner"]})
	if part, err := config.Parse(project.ConfigFile, content, nil); err == nil {
		return part.ApprovalOwner
	}
	return config.ApprovalOwner{}
}

// checkPolicies returns where the policies of the configured checks are.
func checkPolicies(cfg *config.Config) (paths []string) {
	for _, rule := range cfg.AfterTool {
		for _, use := range rule.Checks {
			if use.Check.Policies != nil {
				paths = append(paths, use.Check.Policies(use.Options)...)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// paths returns the files and folders that the settings are read from, and
// where those lead if they are links.
func (s *settings) paths() (paths []string) {
	named := slices.Concat([]string{project.ConfigFile}, s.config.BeforeTool.Policies, checkPolicies(s.config))
	for _, name := range named {
		paths = append(paths, checks.CleanName(name))
	}
	files, _ := gate.PolicyFiles(s.root, s.config) // What is wrong with them is in s.err.
	paths = slices.Concat(paths, s.targets(append(named, files...)), s.managedPaths())
	slices.Sort(paths)
	return slices.Compact(paths)
}

// managedPaths returns the files of managed settings, which a job may keep in its checkout.
func (s *settings) managedPaths() (paths []string) {
	for _, source := range s.config.Sources {
		file := project.ResolveFolders(source.File)
		if name, err := filepath.Rel(s.root, file); source.Kind == config.Managed && err == nil {
			paths = append(paths, filepath.ToSlash(name))
		}
	}
	return slices.Concat(paths, s.targets(paths))
}

// targets returns where names lead, relative to the project.
func (s *settings) targets(names []string) (paths []string) {
	for _, name := range names {
		if target, err := filepath.Rel(s.root, project.Resolve(config.Path(s.root, name))); err == nil {
			paths = append(paths, filepath.ToSlash(target))
		}
	}
	return paths
}

// managedObjects reports whether the gate stops a file under managed settings
// that are enforced, which a project's mode: observe cannot waive.
func (s *settings) managedObjects(answers []event.Answered) bool {
	enforced := func(from config.Source) bool { return from.Kind == config.Managed && from.Mode != config.Observe }
	stopped := func(answer event.Answered) bool { return answer.Decision != event.Allow }
	return slices.ContainsFunc(s.config.Sources, enforced) && slices.ContainsFunc(answers, stopped)
}
