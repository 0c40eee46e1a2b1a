package terraformplan_test

import (
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/checks/terraformplan"
	"github.com/gatepost/gatepost/internal/testutil/need"
	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

const (
	emptyPlan  = `{"format_version": "1.2", "planned_values": {}}`
	denyPolicy = "package main\ndeny contains \"always\" if input.format_version\n"
)

func TestMain(m *testing.M) {
	bin, err := testbin.Build("gatepost-hugo")
	if err == nil {
		err = os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	if err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func hideTerraform(t *testing.T) {
	t.Helper()
	t.Setenv("PATH", filepath.SplitList(os.Getenv("PATH"))[0])
}

func TestSavedPlan(t *testing.T) {
	hideTerraform(t)
	checktest.Run(t, terraformplan.Check, "testdata/saved.txtar",
		checktest.Options("{plan: plan.json, allow: aws_s3_bucket.scratch}"))
}

func TestMatchedPlanAsWindowsSavesIt(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(emptyPlan + "\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for _, content := range []string{emptyPlan, "\ufeff" + emptyPlan, utf16} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "plan.json"), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		if result := checktest.Run(t, terraformplan.Check, dir); result.Skipped != "" {
			t.Errorf("%q: %s", content, result.Skipped)
		}
	}
}

func TestWhatCannotBeJudgedIsAnError(t *testing.T) {
	hideTerraform(t)
	const saved, policy = "plan: plan.json", "-- plan.json --\n" + emptyPlan +
		"\n-- .gatepost/terraform/p.rego --\npackage p\n"
	for _, tc := range []struct{ options, files, want string }{
		{"{}", "-- main.tf --\n", "neither terraform nor tofu is on PATH"},
		{"binary: no-such-tofu", "-- main.tf --\n", "no-such-tofu"},
		{saved, "-- main.tf --\n", "read the saved plan"},
		{"{}", "-- plan.json --\n", "not a plan in JSON"},
		{saved, "-- plan.json --\nPK\x03\x04", "not a plan in JSON"},
		{saved, "-- plan.json --\n" + `{"format_version": "1.0", "values": {}}`, "not a plan"},
		{saved, "-- plan.json --\n" + `{"planned_values": {}, "errored": true}`, "incomplete"},
		{"policies: missing", "-- main.tf --\n", "missing"},
		{saved, policy + "deny contains", `p\.rego:\d`},
		{saved, policy + "refuse := true", "no rule named deny"},
		{saved, policy + "deny contains http.send({})", "undefined function http.send"},
		{saved, policy + `deny contains "x" if to_number(input.format_version) / 0`, "divide by zero"},
	} {
		checktest.RunText(t, terraformplan.Check, tc.files, checktest.Options(tc.options), checktest.WantError(tc.want))
	}
}

func TestPoliciesComeFromTheSettings(t *testing.T) {
	base := fstest.MapFS{".gatepost/terraform/p.rego": {Data: []byte(denyPolicy)}}
	checktest.RunText(t, terraformplan.Check,
		"-- plan.json --\n"+emptyPlan+` // want "always"`+
			"\n-- .gatepost/terraform/p.rego --\npackage main\ndeny := false\n",
		checktest.Env(func(env *checks.Env) { env.Settings = base }))
}

func TestOfflineSkipsWhatNeedsTheNetwork(t *testing.T) {
	for _, source := range []string{
		`resource "aws_s3_bucket" "a" {}`, "terraform {\n  backend \"s3\" {}\n}",
		`module "m" { source = "example/m/aws" }`,
	} {
		checktest.RunText(t, terraformplan.Check, "-- main.tf --\n"+source,
			checktest.Env(func(env *checks.Env) { env.Offline = true }), checktest.WantSkip("offline"))
	}
}

func TestAPlanThatLeavesChangesOutIsNotVerified(t *testing.T) {
	for complete, reasons := range map[string]int{"true": 0, "false": 1} {
		result := checktest.RunText(t, terraformplan.Check,
			"-- plan.json --\n"+`{"resource_changes": [], "complete": `+complete+"}")
		if len(result.Incomplete) != reasons {
			t.Errorf("complete is %s, and the reasons are %q", complete, result.Incomplete)
		}
	}
}

func TestASavedPlanDoesNotVerifyALaterEdit(t *testing.T) {
	t.Setenv("CI", "")
	root := t.TempDir()
	write(t, filepath.Join(root, "main.tf"), nil)
	write(t, filepath.Join(root, "plan.json"), []byte(emptyPlan))
	if err := os.Chtimes(filepath.Join(root, "plan.json"), time.Time{}, time.Unix(1, 0)); err != nil {
		t.Fatal(err)
	}
	pass := &checks.Pass{
		Tree: &checks.Tree{Env: checks.Env{Root: root}}, Check: terraformplan.Check,
		Files: []string{"main.tf"}, Options: &terraformplan.Options{Plan: "plan.json"},
	}
	if err := terraformplan.Check.Run(t.Context(), pass); err != nil || len(pass.Outcome().Incomplete) != 1 {
		t.Errorf("the reasons are %q (%v)", pass.Outcome().Incomplete, err)
	}
}

func needTofu(t *testing.T) {
	t.Helper()
	need.Program(t, "tofu")
	t.Parallel()
}

// state is a module's state with one resource, terraform_data.db.
const state = `{"version": 4, "terraform_version": "1.6.0", "serial": 1, "lineage": "test", "resources": [{
  "mode": "managed", "type": "terraform_data", "name": "db", "provider": "provider[\"terraform.io/builtin/terraform\"]",
  "instances": [{"schema_version": 0,
    "attributes": {"id": "1", "triggers_replace": {"value": "old", "type": "string"}}}]}]}
`

func TestOpenTofuReplacesAStatefulResourceAndLeavesNothingBehind(t *testing.T) {
	needTofu(t)
	result := checktest.RunText(t, terraformplan.Check, `-- live stäck/main.tf --
variable "engine" {}

resource "terraform_data" "db" { # want "terraform_data.db would be replaced.*triggers_replace"
  triggers_replace = var.engine
}
-- live stäck/prod.tfvars --
engine = "new"
-- live stäck/terraform.tfstate --
`+state, checktest.Options("{binary: tofu, stateful: terraform_data, var_files: prod.tfvars}"),
		checktest.Env(func(env *checks.Env) { env.Offline = true }))
	names, err := fs.Glob(os.DirFS(result.Root), "*/*")
	if diff := cmp.Diff([]string{"live stäck/main.tf", "live stäck/prod.tfvars", "live stäck/terraform.tfstate"},
		names); diff != "" {
		t.Errorf("files (-want +got): %v\n%s", err, diff)
	}
}

func TestOpenTofuPlansTheCallersOfAChangedModuleAndHidesSecrets(t *testing.T) {
	needTofu(t)
	password := strings.Join([]string{"correct", "horse", `\"battery\"`}, " ")
	checktest.RunText(t, terraformplan.Check, `-- envs/prod/main.tf --
variable "password" {
  default   = "`+password+`"
  sensitive = true
}
module "app" {
  source = "../../modules/app"
  login  = { password = var.password, pin = sensitive(4711), user = "root" }
}
-- envs/unrelated/main.tf --
this is never planned
-- modules/app/main.tf --
variable "login" {}
resource "terraform_data" "login" { # want warning "has ..password.: ..redacted.., .pin.: .redacted., .user.: .root.. "
  count = 1
  input = var.login
}
-- .gatepost/terraform/p.rego --
package inputs

warn contains sprintf("%s has %v", [r.address, r.change.after.input]) if some r in input.resource_changes
`, checktest.Options("binary: tofu"), checktest.Match("modules/**"))
}

func TestOpenTofuTellsFaultsOfTheFilesFromOthers(t *testing.T) {
	needTofu(t)
	tofu := checktest.Options("binary: tofu")
	checktest.RunText(t, terraformplan.Check, `-- syntax/main.tf --
resource "terraform_data" "a" { # want "Unclosed configuration block"
-- reference/main.tf --
output "a" { value = var.typo } # want "undeclared input variable"
-- protected/main.tf --
resource "terraform_data" "db" { # want "cannot be destroyed"
  lifecycle { prevent_destroy = true }
}
-- protected/terraform.tfstate --
`+state, tofu)
	checktest.RunText(t, terraformplan.Check, "-- main.tf --\nvariable \"region\" {}\n", tofu,
		checktest.WantError("tofu plan failed.*No value for required variable"))
	checktest.RunText(t, terraformplan.Check, "-- main.tf --\nterraform {\n  required_version = \"< 1.0\"\n}\n", tofu,
		checktest.WantError("tofu init failed.*version"))
}
