package build

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
)

// goWrapper runs go on the go.mod beside it. It has to be a program, because
// Hugo replaces GOFLAGS. A workspace does not allow the flag.
const goWrapper = `#!/bin/sh
case $GOWORK in "" | off) export GOFLAGS="$GOFLAGS '-modfile=${0%/*}/go.mod'" ;; esac
PATH=${PATH#*:}
exec go "$@"
`

// SpareGoMod calls run with a PATH under which the go command, when Hugo
// resolves modules, edits copies of go.mod and go.sum.
func (s Spec) SpareGoMod(run func(searchPath string) error) error {
	searchPath, goMod := os.Getenv("PATH"), s.Read(path.Join(s.Dir, "go.mod"))
	if _, err := exec.LookPath("go"); err != nil || goMod == nil || !s.Trusted || runtime.GOOS == "windows" {
		return run(searchPath)
	}
	dir, err := s.Scratch()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	for name, content := range map[string][]byte{"go": []byte(goWrapper), "go.mod": goMod,
		"go.sum": s.Read(path.Join(s.Dir, "go.sum"))} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o700); err != nil {
			return err
		}
	}
	return run(dir + string(os.PathListSeparator) + searchPath)
}
