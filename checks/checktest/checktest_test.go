package checktest_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
)

// bad reports each "bad" as an error, and breaks on "crash".
var bad = &checks.Check{Name: "bad", Run: func(_ context.Context, pass *checks.Pass) error {
	for _, name := range pass.Files {
		content, err := pass.ReadFile(name)
		if err != nil || strings.Contains(string(content), "crash") {
			return errors.New("it broke")
		}
		for i, line := range strings.Split(string(content), "\n") {
			for range strings.Count(line, "bad") {
				pass.Report(checks.Finding{File: name, Line: i + 1, Message: fmt.Sprintf("%q is bad", line), Help: "fix it"})
			}
		}
	}
	return nil
}}

// recorder keeps the complaints that would fail a test.
type recorder struct {
	testing.TB
	complaints []string
}

func (r *recorder) Error(args ...any) { r.complaints = append(r.complaints, fmt.Sprint(args...)) }

func TestComplaints(t *testing.T) {
	for name, c := range map[string]struct {
		content string
		options []checktest.Option
		want    []string
	}{
		"met":            {content: "bad bad <!-- want `^\"bad bad.r\" is` \"fix it\" -->\r\nbad // want `\"bad\"`"},
		"extra":          {content: "ok\nbad", want: []string{`a:2: unexpected error: "bad" is bad; fix it`}},
		"missing":        {content: `ok # want "bad"`, want: []string{"a:1: no error matches `bad`"}},
		"wrong severity": {content: `bad # want warning "is"`, want: []string{`a:1: unexpected error: "bad" is bad; fix it`, "a:1: no warning matches `is`"}},
		"broke":          {content: "crash", want: []string{"unexpected error: it broke"}},
		"meant to break": {content: "crash", options: []checktest.Option{checktest.WantError("broke")}},
		"did not skip":   {options: []checktest.Option{checktest.WantSkip("why")}, want: []string{"skip is \"\", want a match for `why`"}},
		"not matched":    {content: "bad", options: []checktest.Option{checktest.Match("*.md")}},
		"overlay":        {content: "bad", options: []checktest.Option{checktest.Overlay(map[string][]byte{"a": nil, "b": []byte(`bad # want "is"`)})}},
	} {
		r := &recorder{TB: t}
		checktest.RunText(r, bad, "-- a --\n"+c.content, c.options...)
		if !slices.Equal(r.complaints, c.want) {
			t.Errorf("%s: complaints are %q, want %q", name, r.complaints, c.want)
		}
	}
}

func TestFolderAndArchive(t *testing.T) {
	folder, archive := t.TempDir(), filepath.Join(t.TempDir(), "case.txtar")
	if err := errors.Join(
		os.WriteFile(filepath.Join(folder, "a"), []byte(`bad # want "is bad"`), 0o600),
		os.WriteFile(archive, []byte("-- d/a --\nbad # want \"is bad\""), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	for _, source := range []string{folder, archive} {
		if result := checktest.Run(t, bad, source); len(result.Findings) != 1 {
			t.Errorf("%s: findings are %v", source, result.Findings)
		}
	}
}
