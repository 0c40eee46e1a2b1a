package terraformplan_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/checks/terraformplan"
	"github.com/gatepost/gatepost/internal/testutil/need"
)

func write(t *testing.T, name string, content []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, content, 0o644); err != nil {
		t.Fatal(err)
	}
}

// mirrorProvider makes OpenTofu find one provider, which cannot start, and
// returns the checksum of its archive.
func mirrorProvider(t *testing.T) [sha256.Size]byte {
	t.Helper()
	var archive bytes.Buffer
	packer := zip.NewWriter(&archive)
	if _, err := packer.Create("terraform-provider-stub_v1.0.0"); err != nil || packer.Close() != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	name := fmt.Sprintf("terraform-provider-stub_1.0.0_%s_%s.zip", runtime.GOOS, runtime.GOARCH)
	write(t, filepath.Join(dir, "registry.opentofu.org", "hashicorp", "stub", name), archive.Bytes())
	write(t, filepath.Join(dir, "rc"),
		fmt.Appendf(nil, "provider_installation {\nfilesystem_mirror { path = %q }\n}", dir))
	t.Setenv("TF_CLI_CONFIG_FILE", filepath.Join(dir, "rc"))
	return sha256.Sum256(archive.Bytes())
}

func TestOpenTofuTakesALockFileFromAnotherPlatform(t *testing.T) {
	need.Program(t, "tofu")
	foreign := fmt.Sprintf(`provider "registry.opentofu.org/hashicorp/stub" {
  version = "1.0.0"
  hashes  = ["h1:%s=", "zh:%x"]
}
`, strings.Repeat("A", 43), mirrorProvider(t))
	for lock, want := range map[string]string{
		foreign:        "tofu plan failed.*failed to instantiate provider", // The checksums were accepted.
		"# Nothing.\n": `\.terraform\.lock\.hcl is out of date`,
	} {
		result := checktest.RunText(t, terraformplan.Check,
			"-- main.tf --\nresource \"stub_thing\" \"a\" {}\n-- .terraform.lock.hcl --\n"+lock,
			checktest.Options("binary: tofu"), checktest.WantError(want))
		if after, err := os.ReadFile(filepath.Join(result.Root, ".terraform.lock.hcl")); string(after) != lock {
			t.Errorf("the lock file became %q (%v)", after, err)
		}
	}
}

func TestOpenTofuOnABackendThatCannotSaveAPlan(t *testing.T) {
	need.Program(t, "tofu")
	if runtime.GOOS != "linux" {
		need.Skip(t, "only on Linux can a variable name the test server's certificate")
	}
	const workspace = `{"data": {"id": "ws-1", "type": "workspaces", "attributes": {"name": "w", "operations": true,
		"execution-mode": "remote", "terraform-version": "latest", "permissions": {"can-queue-run": true}}}}`
	answers := map[string]string{
		"terraform.json":  `{"tfe.v2": "/api/", "tfe.v2.1": "/api/", "state.v2": "/api/"}`,
		"ping":            `{}`,
		"entitlement-set": `{"data": {"id": "o", "type": "entitlement-sets", "attributes": {"operations": true}}}`,
		"w":               workspace,
	}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("TFP-API-Version", "2.6")
		if answer, known := answers[path.Base(r.URL.Path)]; known {
			fmt.Fprint(w, answer)
		} else {
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	certificate := filepath.Join(t.TempDir(), "server.pem")
	write(t, certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	t.Setenv("SSL_CERT_FILE", certificate)
	checktest.RunText(t, terraformplan.Check, fmt.Sprintf(`-- main.tf --
terraform {
  backend "remote" {
    hostname     = %q
    organization = "o"
    token        = "dummy"
    workspaces { name = "w" }
  }
}
`, server.Listener.Addr()), checktest.Options("binary: tofu"),
		checktest.WantError("plans remotely and cannot save a plan"))
}
