package trust

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/site"
	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/hugo/layout"
	"github.com/gatepost/gatepost/internal/policy"
)

// toolConfigs matches the files of a site that Hugo hands to a program as code.
const toolConfigs = "{postcss,babel,tailwind}.config.*"

// subject is one file's content, as the person is asked to accept it.
type subject struct {
	Hash    string `json:"sha256"`
	Content string `json:"content"`
	// Site marks a file that matters only to what Hugo would run.
	Site bool `json:"site,omitempty"`
}

func newSubject(content []byte, ofSite bool) subject {
	return subject{Hash: checksum.Of(content), Content: string(content), Site: ofSite}
}

// subjects returns everything that trust is bound to, by file name.
func subjects(root string, own *config.Config) (map[string]subject, error) {
	files, err := settingFiles(root, own)
	if err != nil {
		return nil, err
	}
	return files, addSiteFiles(files, root, own.Hugo)
}

// settingFiles reads gatepost.yaml and the policy and context files it names.
func settingFiles(root string, own *config.Config) (map[string]subject, error) {
	policies, err := findPolicies(root, own)
	if err != nil {
		return nil, err
	}
	return readSubjects(root, append(policies.Files(), configFiles(own)...))
}

func findPolicies(root string, own *config.Config) (*policy.Listing, error) {
	return policy.Find(root, nil, config.Merge(new(config.Config), own).BeforeTool.Policies, false)
}

// configFiles names gatepost.yaml and the context files.
func configFiles(own *config.Config) []string {
	names := []string{project.ConfigFile}
	for _, entry := range own.Context {
		if entry.ContentFile != "" {
			names = append(names, entry.ContentFile)
		}
	}
	return names
}

// readSubjects reads those of the files that exist.
func readSubjects(root string, names []string) (map[string]subject, error) {
	files := map[string]subject{}
	for _, name := range names {
		file := config.Path(root, name)
		content, err := readFile(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		files[fspath.Display(root, file)] = newSubject(content, false)
	}
	return files, nil
}

// addSiteFiles adds, for each site, the files that decide what Hugo would run.
func addSiteFiles(files map[string]subject, root string, hugo config.Hugo) error {
	for _, dir := range site.DetectAll(root, hugo) {
		dir = config.Path(root, dir)
		tools, err := doublestar.Glob(os.DirFS(dir), toolConfigs, doublestar.WithFilesOnly())
		if err != nil {
			return err
		}
		for _, name := range slices.Concat(tools, layout.ConfigFiles(os.DirFS(dir), "*")) {
			file := filepath.Join(dir, name)
			content, err := readFile(file)
			if err != nil {
				return err
			}
			if !slices.Contains(tools, name) {
				content = securitySettings(name, content)
			}
			if len(content) > 0 {
				files[fspath.Display(root, file)] = newSubject(content, true)
			}
		}
	}
	return nil
}

// securitySettings picks from a Hugo configuration the keys that decide what
// may run, so that a new title or menu asks nothing. A file that does not parse
// counts whole.
func securitySettings(name string, content []byte) []byte {
	unmarshal := yaml.Unmarshal
	if path.Ext(name) == ".toml" {
		unmarshal = toml.Unmarshal
	}
	var settings map[string]any
	if strings.HasPrefix(path.Base(name), "security.") || unmarshal(content, &settings) != nil {
		return content
	}
	for key := range settings {
		if !strings.EqualFold(key, "security") && key != "_merge" {
			delete(settings, key)
		}
	}
	if len(settings) == 0 {
		return nil
	}
	picked, err := json.MarshalIndent(settings, "", "  ")
	if err != nil {
		return content
	}
	return append(picked, '\n')
}

func readFile(file string) ([]byte, error) {
	info, err := os.Stat(file)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > checks.MaxFileBytes {
		return nil, fmt.Errorf("%s is not a regular file of at most %d MiB", file, checks.MaxFileBytes>>20)
	}
	return os.ReadFile(file)
}
