//go:build unix

package site_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/gatepost/gatepost/internal/base/second"
)

// A signal from a gatepost that is about to exit could leave the process stopped for ever.
func TestIdleProcessExitsByItself(t *testing.T) {
	program, err := second.Path()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\n'%s' \"$@\" && touch '%s/exited'\n", program, dir)
	if err := os.WriteFile(filepath.Join(dir, second.Name), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Run("check", func(t *testing.T) {
		env, files := project(t, linked)
		if got := brokenLinks(t, env, files); got != nil {
			t.Errorf("got %q", got)
		}
	})
	eventually(t, "the process has exited without a signal", func() bool {
		_, err := os.Stat(filepath.Join(dir, "exited"))
		return err == nil
	})
}
