// Command packaging makes what GoReleaser does not from its dist folder: the npm
// packages in dist/npm, and the Homebrew formula dist/gatepost.rb.
//
//	GITHUB_REPOSITORY=OWNER/gatepost go run ./packaging dist
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"log"
	"os"
	"path/filepath"
)

const description = "Checks what AI agents do and write in a repository"

// release is what GoReleaser has built.
type release struct {
	Version, Repository string
	Artifacts           []artifact
}

type artifact struct {
	Name, Path, Type, Goos, Goarch string
	Extra                          struct{ Checksum string }
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: packaging DIST")
	}
	dist := os.Args[1]
	r := release{Repository: cmp.Or(os.Getenv("GITHUB_REPOSITORY"), "OWNER/gatepost")}
	err := errors.Join(readJSON(filepath.Join(dist, "metadata.json"), &r),
		readJSON(filepath.Join(dist, "artifacts.json"), &r.Artifacts))
	if err == nil {
		err = errors.Join(r.writeNPM(filepath.Join(dist, "npm")), r.writeFormula(filepath.Join(dist, "gatepost.rb")))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func readJSON(path string, into any) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(content, into)
}

func writeFile(path string, content []byte, mode os.FileMode) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, mode))
}
