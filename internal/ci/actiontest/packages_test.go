//go:build action && linux

package actiontest

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDebianPackage(t *testing.T) {
	root := t.TempDir()
	debs, _ := filepath.Glob(filepath.Join(dist, "*.deb"))
	rpms, _ := filepath.Glob(filepath.Join(dist, "*.rpm"))
	if len(debs) != 1 || len(rpms) != 1 {
		t.Fatalf("the release has %q and %q", debs, rpms)
	}
	run{root, os.Environ()}.expect(t, []string{"dpkg-deb", "--extract", debs[0], root}, 0)
	doesTheMainJob(t, filepath.Join(root, "usr", "bin"), "SNAPSHOT")
}

// TestNPMPackage pins gatepost in a project, with install scripts off as in pnpm.
func TestNPMPackage(t *testing.T) {
	inSource := run{source, append(os.Environ(), "GITHUB_REPOSITORY="+action)}
	inSource.expect(t, []string{"go", "run", "./packaging", dist}, 0)
	sum, _, _ := strings.Cut(run{dist, nil}.expect(t, []string{"sha256sum", archive}, 0), " ")
	inSource.expect(t, []string{"cat", filepath.Join(dist, "gatepost.rb")}, 0, archive+"\"\n    sha256 \""+sum)

	packages, _ := filepath.Glob(filepath.Join(dist, "npm", "*"))
	inSource.expect(t, append([]string{"npm", "pack", "--pack-destination", dist}, packages...), 0)
	tarballs, _ := filepath.Glob(filepath.Join(dist, "*.tgz"))
	project := t.TempDir()
	developer := run{project, append(os.Environ(), "HOME="+t.TempDir(), "CLAUDE_PROJECT_DIR="+project)}
	must(t, os.WriteFile(filepath.Join(project, "package.json"), []byte("{}"), 0o644))
	install := []string{"npm", "install", "--save-dev", "--offline", "--ignore-scripts"}
	developer.expect(t, append(install, tarballs...), 0)
	developer.expect(t, []string{"npx", "--offline", "gatepost", "init", "--shared", "--agent", "claude,opencode"}, 0)
	native := filepath.Join(project, "node_modules", "gatepost", "native")
	doesTheMainJob(t, native, "SNAPSHOT")

	// The hook's command finds the copy, and links it again through Node if it has to.
	doctor := []string{filepath.Join(filepath.Dir(filepath.Dir(native)), filepath.Base(packages[1]), "gatepost"), "doctor"}
	must(t, os.RemoveAll(native))
	developer.expect(t, append(doctor, "--agent", "claude"), 0, "a harmless call passed and a risky one was stopped")
	must(t, os.Remove(filepath.Join(filepath.Dir(native), "bin", "gatepost")))
	developer.expect(t, append(doctor, "--agent", "claude"), 0, "a harmless call passed and a risky one was stopped")
}

func TestNPMPackageWithoutItsPlatformSaysSo(t *testing.T) {
	project := t.TempDir()
	for name, to := range map[string]string{"gatepost": "bin/gatepost", "link.js": "link.js"} {
		run{project, nil}.expect(t, []string{"install", "-D", filepath.Join(source, "packaging", "npm", name), to}, 0)
	}
	developer := run{project, os.Environ()}
	developer.expect(t, []string{"node", "link.js"}, 0, "is not installed")
	developer.expect(t, []string{"node", "bin/gatepost", "version"}, 2, "is not installed")
}

func TestCloudScript(t *testing.T) {
	releases := httptest.NewServer(http.FileServer(http.Dir(dist)))
	defer releases.Close()
	own, project, bin := t.TempDir(), t.TempDir(), t.TempDir()
	machine := run{project, []string{"HOME=" + t.TempDir(), "PATH=/usr/bin:/bin", "GATEPOST_BIN=" + bin}}
	machine.expect(t, []string{"tar", "-xzf", filepath.Join(dist, archive), "-C", own}, 0)
	machine.expect(t, []string{filepath.Join(own, "gatepost"), "init", "--shared", "--agent", "claude,copilot"}, 0)
	machine.expect(t, []string{"cat", ".github/workflows/copilot-setup-steps.yml", ".claude/settings.json"}, 0,
		`run: "sh '.gatepost/install.sh'"`, `/.gatepost/install.sh\" >&2`)
	machine.expect(t, []string{"env", "GATEPOST_RELEASE=" + releases.URL, "sh", ".gatepost/install.sh"}, 0)
	doesTheMainJob(t, bin, "SNAPSHOT")
}
