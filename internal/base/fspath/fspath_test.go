package fspath

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRelative(t *testing.T) {
	dir := t.TempDir()
	for path, want := range map[string]string{
		dir:                          ".",
		filepath.Join(dir, "a", "b"): "a/b",
		filepath.Join(dir, "..a"):    "..a",
		filepath.Dir(dir):            "",
		dir + "-beside":              "",
		"relative":                   "",
	} {
		if name, inside := Relative(dir, path); name != want || inside != (want != "") {
			t.Errorf("Relative(%q) = %q, %v; want %q", path, name, inside, want)
		}
	}
}

func TestNearest(t *testing.T) {
	top := t.TempDir()
	if err := os.WriteFile(filepath.Join(top, "marker"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, from := range []string{top, filepath.Join(top, "a", "b")} {
		if folder, found := Nearest(from, "marker"); folder != top || !found {
			t.Errorf("Nearest(%q) = %q, %v; want %q", from, folder, found, top)
		}
	}
	if folder, found := Nearest(top, "no such marker"); found {
		t.Errorf("found an absent entry in %q", folder)
	}
}
