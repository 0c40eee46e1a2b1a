package github_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/gatepost/gatepost/internal/ci/github"
	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

func readFile(t *testing.T, name string) []byte {
	t.Helper()
	content, err := fs.ReadFile(os.DirFS(testbin.Root()), name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestWorkflowNamesItsFolder(t *testing.T) {
	const dir = `sites/#1: "é"`
	var workflow struct {
		Jobs map[string]struct {
			Steps []struct{ With map[string]string }
		}
	}
	if err := yaml.Unmarshal(github.Workflow(dir), &workflow); err != nil {
		t.Fatal(err)
	}
	if got := workflow.Jobs["gatepost"].Steps[1].With["working-directory"]; got != dir {
		t.Errorf("working-directory is %q", got)
	}
}

func TestManualShowsTheWorkflowAndEveryInputAndOutput(t *testing.T) {
	manual := string(readFile(t, "docs/action.md"))
	if !strings.Contains(manual, string(github.Workflow("."))) {
		t.Error("the manual's workflow is not the one that init writes")
	}
	var action struct{ Inputs, Outputs map[string]any }
	if err := yaml.Unmarshal(readFile(t, "action.yml"), &action); err != nil {
		t.Fatal(err)
	}
	for _, names := range []map[string]any{action.Inputs, action.Outputs} {
		for name := range names {
			if !strings.Contains(manual, "`"+name+"`") {
				t.Errorf("the manual lacks %s", name)
			}
		}
	}
}

func TestActionsArePinnedAndNoExpressionReachesAShell(t *testing.T) {
	names, err := fs.Glob(os.DirFS(testbin.Root()), ".github/workflows/*")
	if err != nil || len(names) == 0 {
		t.Fatalf("no workflows: %v", err)
	}
	type steps struct{ Steps []struct{ Uses, Run string } }
	pinned := regexp.MustCompile(`^$|^\./|^OWNER/|@[0-9a-f]{40}$`)
	for _, name := range append(names, "action.yml", "internal/ci/github/workflow.yml") {
		var file struct {
			Runs steps
			Jobs map[string]steps
		}
		if err := yaml.Unmarshal(readFile(t, name), &file); err != nil {
			t.Fatal(err)
		}
		all := file.Runs.Steps
		for _, job := range file.Jobs {
			all = append(all, job.Steps...)
		}
		for _, step := range all {
			if !pinned.MatchString(step.Uses) || strings.Contains(step.Run, "${{") {
				t.Errorf("%s: %+v", name, step)
			}
		}
	}
}
