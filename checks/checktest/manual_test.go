package checktest_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/checks/page"
)

// Check reports a word that must not be published.
var Check = &checks.Check{
	Name:    "text.banned",
	Doc:     "Fails when a page holds the `word`, by default TODO.",
	Options: func() any { return &Options{Word: "TODO"} },
	Run:     run,
}

// Options are what a rule may set.
type Options struct {
	Word string `yaml:"word"`
}

func run(_ context.Context, pass *checks.Pass) error {
	word := checks.OptionsOf[Options](pass).Word
	for _, name := range pass.Files {
		file, err := page.Load(pass.Tree, name)
		if err != nil {
			return err
		}
		if at := bytes.Index(file.Source, []byte(word)); at >= 0 {
			pos := file.Pos(at)
			pass.Report(checks.Finding{
				File: name, Line: pos.Line, Column: pos.Column,
				Message: fmt.Sprintf("%q would be published", word),
				Help:    "finish the text",
			})
		}
	}
	return nil
}

func TestBannedWord(t *testing.T) {
	checktest.RunText(t, Check, `
-- done.md --
All is said.
-- open.md --
Costs: TBD <!-- want "TBD.* would be published" -->
`, checktest.Options("word: TBD"))
}

func TestTheManualShowsThisFile(t *testing.T) {
	manual, err := os.ReadFile("../../docs/writing-a-check.md")
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile("manual_test.go")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(string(manual), -1)
	if len(blocks) == 0 {
		t.Error("the manual has no Go example")
	}
	for _, block := range blocks {
		if !strings.Contains(string(source), block[1]) {
			t.Errorf("this example is not the tested one:\n%s", block[1])
		}
	}
}
