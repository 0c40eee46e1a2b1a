//go:build unix

package github_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/testutil/need"
	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

func TestTheActionInstallsThePinnedHugo(t *testing.T) {
	need.Program(t, "curl")
	bin, site := filepath.Dir(testbin.Path(t, "gatepost")), t.TempDir()
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(site, name), []byte(content), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.CopyFS(site, os.DirFS(filepath.Join(testbin.Root(), "fixtures", "demo-site"))); err != nil {
		t.Fatal(err)
	}
	write("hugo", "#!/bin/sh\n")
	archive, err := exec.Command("tar", "-czf", "-", "-C", site, "hugo").Output()
	if err != nil {
		t.Fatal(err)
	}
	sum := fmt.Sprintf("%x", sha256.Sum256(archive))
	lists := map[string]string{
		"hugo_0.140.0_checksums.txt":         "0  hugo_0.140.0_linux-amd64.tar.gz\n" + sum + "  hugo_extended_0.140.0_linux-amd64.tar.gz\n",
		"hugo_0.70.0_checksums.txt":          "0  hugo_0.70.0_Linux-64bit.tar.gz\n",
		"hugo_extended_0.70.0_checksums.txt": sum + "  hugo_extended_0.70.0_Linux-64bit.tar.gz\n",
		"hugo_0.141.0_checksums.txt":         "0  hugo_extended_0.141.0_linux-amd64.tar.gz\n",
	}
	releases := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if list, ok := lists[filepath.Base(r.URL.Path)]; ok {
			fmt.Fprint(w, list)
		} else if strings.HasSuffix(r.URL.Path, ".tar.gz") {
			_, _ = w.Write(archive)
		} else {
			http.NotFound(w, r)
		}
	}))
	defer releases.Close()

	for version, want := range map[string]string{
		"0.140.0": "Installed", "0.70.0": "Installed", "0.141.0": "::error", "0.142.0": "::warning", "": "",
	} {
		write("netlify.toml", fmt.Sprintf("[build.environment]\nHUGO_VERSION = %q\n", version))
		temp := t.TempDir()
		script := exec.Command("bash", filepath.Join(testbin.Root(), ".github", "scripts", "hugo.sh"))
		script.Env = []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + temp, "RUNNER_TEMP=" + temp, "RUNNER_OS=Linux", "RUNNER_ARCH=X64",
			"GITHUB_ACTION_PATH=" + testbin.Root(), "GITHUB_OUTPUT=" + filepath.Join(temp, "output"),
			"GATEPOST_BIN=" + bin, "GATEPOST_DIRECTORY=" + site, "GATEPOST_HUGO_RELEASES=" + releases.URL,
		}
		printed, err := script.CombinedOutput()
		output, _ := os.ReadFile(filepath.Join(temp, "output"))
		_, absent := os.Stat(strings.TrimSpace(strings.TrimPrefix(string(output), "bin=")) + "/hugo")
		if first, _, _ := strings.Cut(string(printed), " "); first != want ||
			(err != nil) != (want == "::error") || (absent == nil) != (want == "Installed") {
			t.Errorf("%q: printed %q, output %q, error %v", version, printed, output, err)
		}
	}
}
