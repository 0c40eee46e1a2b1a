//go:build action && linux

package actiontest

import (
	"os"
	"path/filepath"
	"testing"
)

func TestReleaseArchive(t *testing.T) {
	bin := t.TempDir()
	downloads := run{dist, os.Environ()}
	downloads.expect(t, []string{"sha256sum", "--check", "--ignore-missing", "checksums.txt"}, 0, archive+": OK")
	downloads.expect(t, []string{"tar", "-xzf", archive, "-C", bin, "gatepost", "gatepost-hugo"}, 0)
	doesTheMainJob(t, bin, "SNAPSHOT")
}

func TestInstallFromAClone(t *testing.T) {
	bin, clone := t.TempDir(), t.TempDir()
	inClone := run{clone, append(os.Environ(), "GOBIN="+bin, "CGO_ENABLED=0")}
	inClone.expect(t, []string{"git", "clone", "--quiet", "file://" + source, "."}, 0)
	inClone.expect(t, []string{"go", "install", "./cmd/..."}, 0)
	must(t, os.RemoveAll(clone))
	doesTheMainJob(t, bin, "gatepost dev")
}

// doesTheMainJob stops a command, verifies a site and fails a page, with
// nothing at hand but the two programs.
func doesTheMainJob(t *testing.T, bin, version string) {
	t.Helper()
	site, gatepost := t.TempDir(), filepath.Join(bin, "gatepost")
	must(t, os.CopyFS(site, os.DirFS(demoSite())))
	user := run{site, []string{"HOME=" + t.TempDir(), "PATH=" + bin}}
	user.expect(t, []string{gatepost, "version"}, 0, version)
	user.expect(t, []string{gatepost, "gate", "--", "terraform apply"}, 1, "external_write")
	user.expect(t, []string{gatepost, "check"}, 0, "verified")
	must(t, os.WriteFile(filepath.Join(site, "content", "oolong.md"), []byte(brokenPage), 0o644))
	user.expect(t, []string{gatepost, "check"}, 1, "content/oolong.md:5:")
}
