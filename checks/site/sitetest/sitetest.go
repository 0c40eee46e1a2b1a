// Package sitetest helps to test checks that need Hugo.
package sitetest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/internal/testutil/need"
	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

// Main runs a package's tests with a fresh gatepost-hugo on PATH. A hugo
// program on PATH is hidden, so that results do not depend on the machine.
func Main(m *testing.M) {
	bin, err := testbin.Build("gatepost-hugo")
	if err == nil {
		ownHugo, _ = exec.LookPath("hugo") // Tests that need it are skipped without it.
		dirs := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
			_, err := exec.LookPath(filepath.Join(dir, "hugo"))
			return err == nil && dir != "/usr/bin"
		})
		err = os.Setenv("PATH", strings.Join(append([]string{bin}, dirs...), string(os.PathListSeparator)))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

var ownHugo string

// OwnHugo returns the hugo program that [Main] found. Without one it skips the test.
func OwnHugo(t *testing.T) string {
	t.Helper()
	return need.Program(t, cmp.Or(ownHugo, "hugo"))
}

// EachHugo runs a test with the embedded Hugo, and with a hugo program.
func EachHugo(t *testing.T, test func(t *testing.T, hugo checktest.Option)) {
	t.Helper()
	t.Run("embedded", func(t *testing.T) { test(t, Binary("")) })
	t.Run("program", func(t *testing.T) { test(t, Binary(OwnHugo(t))) })
}

// Base is the start of a txtar archive of a site with plain layouts. Files
// that follow it replace those of the same name.
const Base = `-- hugo.toml --
baseURL = "https://site.example/"
-- layouts/baseof.html --
<!DOCTYPE html><title>{{ .Title }}</title><main id="main">{{ block "main" . }}{{ end }}</main>
-- layouts/page.html --
{{ define "main" }}{{ .Content }}{{ end }}
-- layouts/list.html --
{{ define "main" }}{{ .Content }}{{ range .Pages }}<a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}{{ end }}
`
