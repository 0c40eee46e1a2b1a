package runner_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/builtin"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// files maps names to contents.
type files map[string]string

// request writes a project and asks for all of it, trusted, under the given rules.
func request(t *testing.T, tree files, rules ...config.Rule) runner.Request {
	t.Helper()
	root := t.TempDir()
	for name, content := range tree {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return runner.Request{
		Env:    checks.Env{Root: root, CacheDir: t.TempDir(), Trusted: true},
		Config: &config.Config{Catalog: builtin.All(), AfterTool: rules, OwnRules: true},
	}
}

// rule applies checks to the globs, which blanks separate.
func rule(globs string, list ...*checks.Check) config.Rule {
	r := config.Rule{Match: config.Match{Artifact: strings.Fields(globs)}}
	for _, check := range list {
		r.Checks = append(r.Checks, config.Use(check))
	}
	return r
}

func check(name string, run func(*checks.Pass) error) *checks.Check {
	return &checks.Check{Name: name, Run: func(_ context.Context, pass *checks.Pass) error {
		pass.Examined(pass.Files...)
		return run(pass)
	}}
}

func passing(name string) *checks.Check { return check(name, func(*checks.Pass) error { return nil }) }

// words reports each word that starts with "bad" as an error, and "odd" as a warning.
func words() *checks.Check {
	return check("words", func(pass *checks.Pass) error { return reportWords(pass, pass.Files) })
}

func reportWords(pass *checks.Pass, names []string) error {
	for _, name := range names {
		content, err := pass.ReadFile(name)
		if err != nil {
			return err
		}
		for i, line := range strings.Split(string(content), "\n") {
			for column, word := range strings.Fields(line) {
				finding := checks.Finding{File: name, Line: i + 1, Column: column + 1, Message: word, Rule: "W1"}
				if word == "odd" {
					finding.Severity = checks.Warning
				}
				if word == "odd" || strings.HasPrefix(word, "bad") {
					pass.Report(finding)
				}
			}
		}
	}
	return nil
}

func run(t *testing.T, req runner.Request) runner.Result {
	t.Helper()
	result, err := runner.Run(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// expect runs a request and compares the result, written as its status and
// then each check, finding and artifact.
func expect(t *testing.T, req runner.Request, want ...string) runner.Result {
	t.Helper()
	result := run(t, req)
	got := []string{string(result.Status)}
	for _, check := range result.Checks {
		got = append(got, check.Check+" "+string(check.Status))
	}
	for _, finding := range result.Findings {
		got = append(got, fmt.Sprintf("%s:%d %s", finding.File, finding.Line, finding.Severity))
	}
	for _, artifact := range result.Artifacts {
		got = append(got, artifact.Path+" is "+string(artifact.State))
	}
	if !slices.Equal(got, want) {
		t.Errorf("\n got %q\nwant %q\nchecks: %+v", got, want, result.Checks)
	}
	return result
}

func wantText(t *testing.T, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Errorf("%q lacks %q", got, part)
	}
}
