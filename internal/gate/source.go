package gate

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/version"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/gate/pack"
	"github.com/gatepost/gatepost/internal/policy"
)

// source is one file of settings with its policies. Sources share no Rego and no
// data, so none can change what another's gates say.
type source struct {
	config.Source
	// gates is nil if the source has no policy files.
	gates *pack.Pack
	// links names the policy files and folders that are symbolic links.
	links            []string
	allow, ask, deny []*entry
}

func openSource(written config.Source, options Options, env facts.Env) (*source, error) {
	s := &source{Source: written}
	for _, x := range written.Allow {
		s.allow = append(s.allow, newEntry(config.Restriction{Exception: x}, env))
	}
	for _, r := range written.Ask {
		s.ask = append(s.ask, newEntry(r, env))
	}
	for _, r := range written.Deny {
		s.deny = append(s.deny, newEntry(r, env))
	}
	listing, err := policy.Find(options.Root, options.PolicyFS, written.Policies, false)
	if err != nil || listing.Len() == 0 {
		return s, err
	}
	if listing.Key, err = readKey(written, options); err != nil {
		return nil, err
	}
	var cacheName string
	switch {
	case written.Kind != config.Project:
		cacheName = written.File
	case options.PolicyFS == nil:
		cacheName = options.Root
	}
	s.links = listing.Links
	s.gates, err = pack.Open(listing, cacheName)
	return s, err
}

func readKey(written config.Source, options Options) (*policy.SigningKey, error) {
	key := written.SigningKey
	if key == nil {
		return nil, nil
	}
	content, err := readSetting(options, key.File)
	if err != nil {
		return nil, &config.Error{File: written.File, Err: fmt.Errorf("read signing_key: %w", err)}
	}
	return &policy.SigningKey{Key: content, Algorithm: cmp.Or(key.Algorithm, "RS256"), Scope: key.Scope}, nil
}

// readSetting returns the text of a file that is named as in gatepost.yaml.
func readSetting(options Options, name string) (string, error) {
	stat, read := os.Stat, os.ReadFile
	if files := options.PolicyFS; files != nil && fs.ValidPath(name) {
		stat = func(name string) (fs.FileInfo, error) { return fs.Stat(files, name) }
		read = func(name string) ([]byte, error) { return fs.ReadFile(files, name) }
	} else {
		name = config.Path(options.Root, name)
	}
	if info, err := stat(name); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() || info.Size() > policy.MaxFileBytes {
		return "", fmt.Errorf("%s is not a regular file of at most %d MB", name, policy.MaxFileBytes>>20)
	}
	content, err := read(name)
	return string(content), err
}

// files returns the files and folders that the source is read from, as it names them.
func (s *source) files() []string {
	names := slices.Concat([]string{s.File}, s.Policies, s.links)
	if s.SigningKey != nil {
		names = append(names, s.SigningKey.File)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// SourceInfo describes one source of policy.
type SourceInfo struct {
	// Kind is "built in", managed, personal or project.
	Kind string `json:"kind"`
	// File holds its settings. It is empty for the built-in policy.
	File string `json:"file,omitempty"`
	// Revision holds the revisions that its bundles state, and a hash that changes
	// with its policies and its settings for the gate.
	Revision string `json:"revision"`
	// Gates counts its gates.
	Gates int `json:"gates"`
}

// Sources lists the sources of policy that say anything, the built-in one first.
func (g *Gate) Sources() []SourceInfo {
	infos := []SourceInfo{
		{
			Kind:     "built in",
			Revision: version.Version + " " + pack.Builtin().Revision(),
			Gates:    len(pack.Builtin().Gates()),
		},
	}
	for _, s := range g.sources {
		info := SourceInfo{Kind: string(s.Kind), File: s.File}
		var stated []string
		settings := s.BeforeTool
		settings.Policies, settings.SigningKey = nil, nil
		described := fmt.Sprint(s.Mode, settings, s.HasScopes)
		if s.gates != nil {
			described += s.gates.Revision()
			info.Gates, stated = len(s.gates.Gates()), strings.Fields(s.gates.Revision())
			stated = stated[:len(stated)-1]
		} else if s.Kind != config.Managed && described == fmt.Sprint(config.Mode(""), config.BeforeTool{}, false) {
			continue
		}
		info.Revision = strings.Join(append(stated, shortHash(described)), " ")
		infos = append(infos, info)
	}
	return infos
}

// Revision returns a hash that changes with any source of policy.
func (g *Gate) Revision() string {
	var revisions []string
	for _, info := range g.Sources() {
		revisions = append(revisions, info.Kind, info.Revision)
	}
	return shortHash(strings.Join(revisions, "\n"))
}

func shortHash(text string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text))) }
