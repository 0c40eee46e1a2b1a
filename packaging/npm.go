package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

var (
	//go:embed npm/gatepost
	launcher []byte
	//go:embed npm/link.js
	linker []byte
)

// writeNPM writes one package for each platform, and the package gatepost, with
// which npm installs the one that fits.
func (r release) writeNPM(dir string) error {
	inNode := strings.NewReplacer("windows", "win32", "amd64", "x64")
	platforms := map[string]string{}
	for _, program := range r.Artifacts {
		if program.Type != "Binary" {
			continue
		}
		system, cpu := inNode.Replace(program.Goos), inNode.Replace(program.Goarch)
		name := "gatepost-" + system + "-" + cpu
		platforms[name] = r.Version
		content, err := os.ReadFile(program.Path)
		err = errors.Join(err, writeFile(filepath.Join(dir, name, program.Name), content, 0o755),
			r.writeManifest(dir, name, map[string]any{
				"os": []string{system}, "cpu": []string{cpu}, "preferUnplugged": true,
			}))
		if err != nil {
			return err
		}
	}
	return errors.Join(
		writeFile(filepath.Join(dir, "gatepost", "bin", "gatepost"), launcher, 0o755),
		writeFile(filepath.Join(dir, "gatepost", "link.js"), linker, 0o644),
		r.writeManifest(dir, "gatepost", map[string]any{
			"type":                 "commonjs",
			"bin":                  map[string]string{"gatepost": "bin/gatepost"},
			"scripts":              map[string]string{"postinstall": "node link.js"},
			"optionalDependencies": platforms,
		}))
}

func (r release) writeManifest(dir, name string, fields map[string]any) error {
	maps.Copy(fields, map[string]any{
		"name": name, "version": r.Version, "description": description, "license": "Apache-2.0",
		"repository": map[string]string{"type": "git", "url": "git+https://github.com/" + r.Repository + ".git"},
	})
	manifest, err := json.MarshalIndent(fields, "", "  ")
	license, licenseErr := os.ReadFile("LICENSE")
	return errors.Join(err, licenseErr, writeFile(filepath.Join(dir, name, "package.json"), manifest, 0o644),
		writeFile(filepath.Join(dir, name, "LICENSE"), license, 0o644))
}
