package gate

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"slices"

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
