package config

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/userdir"
)

// Load returns the person's settings merged with those of the project at root,
// taken as they stand, under the managed ones. Hooks use package trust in its place.
func Load(root string, catalog []*checks.Check) (*Config, error) {
	personal, err := LoadPersonal(catalog)
	if err != nil {
		return nil, err
	}
	own, err := LoadProject(os.DirFS(root), catalog)
	if err != nil {
		return nil, err
	}
	return WithManaged(Merge(personal, own))
}

// LoadProject reads the gatepost.yaml at the top of files, which may be a
// folder or a commit. A missing file gives an empty configuration.
func LoadProject(files fs.FS, catalog []*checks.Check) (*Config, error) {
	return read(files, project.ConfigFile, project.ConfigFile, catalog)
}

// LoadPersonal reads the file in the user's configuration folder, and makes
// the policy and context paths in it absolute.
func LoadPersonal(catalog []*checks.Check) (*Config, error) {
	dir, err := userdir.Config()
	if err != nil {
		return new(Config), nil //nolint:nilerr // With no home folder there are no personal settings.
	}
	return readOutside(filepath.Join(dir, project.ConfigFile), catalog)
}

// readOutside reads a file that belongs to no project, and makes the paths in it absolute.
func readOutside(file string, catalog []*checks.Check) (*Config, error) {
	dir := filepath.Dir(file)
	config, err := read(os.DirFS(dir), filepath.Base(file), file, catalog)
	if err != nil {
		return nil, err
	}
	config.File = file
	paths := []*string{&config.Audit.File}
	for i := range config.BeforeTool.Policies {
		paths = append(paths, &config.BeforeTool.Policies[i])
	}
	for i := range config.Context {
		paths = append(paths, &config.Context[i].ContentFile)
	}
	if key := config.BeforeTool.SigningKey; key != nil {
		paths = append(paths, &key.File)
	}
	for _, written := range paths {
		if *written != "" {
			*written = Path(dir, *written)
		}
	}
	for i := range config.AfterTool {
		config.AfterTool[i].Personal = true
	}
	return config, nil
}

// Path turns a path written in a configuration into an absolute one. It may
// start with ~, use either separator, and be relative to dir.
func Path(dir, written string) string {
	written = fspath.Slashed(written)
	if rest, inHome := strings.CutPrefix(written+"/", "~/"); inHome {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(written) {
		return filepath.Clean(written)
	}
	return filepath.Join(dir, written)
}

// read parses a file that messages call name.
func read(files fs.FS, base, name string, catalog []*checks.Check) (*Config, error) {
	file, err := files.Open(base)
	if errors.Is(err, fs.ErrNotExist) {
		return &Config{Catalog: catalog}, nil
	} else if err != nil {
		return nil, &Error{File: name, Err: err}
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, &Error{File: name, Err: err}
	}
	return Parse(name, content, catalog)
}
