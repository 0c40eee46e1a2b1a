package policyfile_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/policyfile"
	"github.com/gatepost/gatepost/internal/testutil/need"
)

// TestAgreesWithConftest runs both on the examples that come with conftest's module.
func TestAgreesWithConftest(t *testing.T) {
	conftest := need.Program(t, "conftest")
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/open-policy-agent/conftest").Output()
	if err != nil {
		t.Fatal(err)
	}
	for name, example := range map[string]struct {
		files   string
		options policyfile.Options
	}{
		"awssam": {files: "lambda.yaml"},
		"combine": {files: "user1.yaml user2.yaml team.yaml users.yaml",
			options: policyfile.Options{Combine: true}},
		"compose": {files: "docker-compose-valid.yml docker-compose.yml"},
		"cyclonedx": {files: "cyclonedx.json cyclonedx.xml",
			options: policyfile.Options{Parser: "cyclonedx"}},
		"data":                {files: "service.yaml", options: policyfile.Options{Data: []string{"exclusions"}}},
		"docker":              {files: "Dockerfile"},
		"dotenv":              {files: "sample.env"},
		"edn":                 {files: "sample_config.edn"},
		"exceptions":          {files: "deployments.yaml"},
		"hcl1":                {files: "gke.tf", options: policyfile.Options{Parser: "hcl1"}},
		"hcl2":                {files: "terraform.tf"},
		"ignore/dockerignore": {files: ".dockerignore"},
		"ignore/gitignore":    {files: ".gitignore"},
		"ini":                 {files: "grafana.ini"},
		"kubernetes":          {files: "deployment.yaml deployment+service.yaml service.yaml"},
		"kustomize":           {files: "configMap.yaml deployment.yaml kustomization.yaml service.yaml"},
		"nginx":               {files: "nginx.conf"},
		"properties":          {files: "sample.properties"},
		"spdx":                {files: "sbom.spdx"},
		"traefik":             {files: "traefik.toml"},
		"vcl":                 {files: "varnish.vcl"},
		"xml":                 {files: "pom.xml"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := filepath.Join(strings.TrimSpace(string(module)), "examples", name)
			options := example.options
			options.Policies, options.AllNamespaces = []string{"policy"}, true
			files := slices.Sorted(strings.FieldsSeq(example.files))
			pass := &checks.Pass{
				Tree: &checks.Tree{Env: checks.Env{Root: root}}, Check: policyfile.Check,
				Files: files, Options: &options,
			}
			if err := policyfile.Check.Run(t.Context(), pass); err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, finding := range pass.Outcome().Findings {
				if options.Combine {
					finding.File = "Combined"
				}
				got = append(got, fmt.Sprintln(finding.File, finding.Severity, finding.Message))
			}
			slices.Sort(got)
			want := runConftest(t, conftest, root, options, files)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-conftest +ours):\n%s", diff)
			}
			t.Logf("%d findings in %d files", len(want), len(files))
		})
	}
}

func runConftest(t *testing.T, program, root string, options policyfile.Options, files []string) (findings []string) {
	t.Helper()
	args := []string{"test", "--no-fail", "--output=json", "--all-namespaces", "--parser=" + options.Parser,
		fmt.Sprint("--combine=", options.Combine)}
	for _, name := range options.Data {
		args = append(args, "--data="+name)
	}
	command := exec.Command(program, append(args, files...)...)
	command.Dir = root
	output, err := command.CombinedOutput()
	var results []struct {
		Filename           string
		Failures, Warnings []struct{ Msg string }
	}
	if err != nil || json.Unmarshal(output, &results) != nil {
		t.Fatalf("conftest: %v\n%s", err, output)
	}
	for _, result := range results {
		for _, failure := range result.Failures {
			findings = append(findings, fmt.Sprintln(result.Filename, checks.Error, failure.Msg))
		}
		for _, warning := range result.Warnings {
			findings = append(findings, fmt.Sprintln(result.Filename, checks.Warning, warning.Msg))
		}
	}
	slices.Sort(findings)
	return findings
}
