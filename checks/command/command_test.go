//go:build unix

package command

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
)

// script runs the file tool of an archive on its text files.
func script(t *testing.T, archive string, options ...checktest.Option) checktest.Result {
	t.Helper()
	defaults := []checktest.Option{checktest.Options(`run: [sh, tool, "{files}"]`), checktest.Match("**/*.txt")}
	return checktest.RunText(t, Check, archive, append(defaults, options...)...)
}

// findings runs a script and returns the findings, which may be about no file.
func findings(t *testing.T, body string) []checks.Finding {
	t.Helper()
	pass := &checks.Pass{
		Tree:    &checks.Tree{Env: checks.Env{Root: t.TempDir()}},
		Check:   Check,
		Options: &Options{Run: []string{"sh", "-c", body}},
	}
	if err := run(t.Context(), pass); err != nil {
		t.Fatal(err)
	}
	return pass.Outcome().Findings
}

func TestLinesBecomeFindings(t *testing.T) {
	result := script(t, `
-- tool --
echo "checking 3 files at 12:30:01 today"
printf '\033[1ma b.txt\033[0m:1:5: error: first\r\n'
echo "./a b.txt:2: warning: second" >&2
echo "$PWD/a b.txt:3:1 MD001 third"
echo "a b.txt(4,2): fourth"
printf '    deep.txt:1: fifth\n        more\nFAIL\n'
exit 3
-- a b.txt --
# want "^first .sh.$"
# want warning "^second .sh.$"
# want "^MD001 third .sh.$"
# want "^fourth .sh.$"
-- pkg/deep.txt --
# want "^fifth\n    more .sh.$"
`)
	if result.ExitCode != 3 || result.Findings[0].Column != 5 ||
		!slices.Equal(result.Command, []string{"sh", "tool", "{files}"}) {
		t.Errorf("outcome: %+v", result.Outcome)
	}
}

func TestTheLogOfASuccessIsNoFinding(t *testing.T) {
	script(t, `
-- tool --
echo "a.txt:1: logged"; echo "a.txt:2: warning: odd"; echo '{"runs": 3}'
-- a.txt --

# want warning "odd"
`)
}

func TestAFailureAlwaysLeavesAnError(t *testing.T) {
	script(t, "-- tool --\nexit 1\n-- a.txt --\n# want `sh exited with status 1 and printed nothing`")
	script(
		t,
		"-- tool --\necho 'a.txt:1: note: odd'; exit 1\n-- a.txt --\n# want warning `^odd` `status 1\\na.txt:1: note`",
	)
	script(
		t,
		"-- tool --\necho 'a.txt:1: one'; echo 'lost.c:1: two'; exit 1\n-- a.txt --\n# want `^one` `lost.c:1: two`",
	)
	script(t, "-- tool --\necho '{\"findings\": []}'; echo why >&2; exit 2\n-- a.txt --\n# want `status 2\\nwhy`")
}

func TestOutputIsBounded(t *testing.T) {
	message := findings(t, "seq 5000; exit 1")[0].Message
	if lines := strings.Count(message, "\n"); lines != maxExcerptLines+1 || !strings.Contains(message, "\n1\n") ||
		!strings.HasSuffix(message, "\n5000") {
		t.Errorf("message: %q", message)
	}
	if all := findings(t, "touch a; seq 50100 | sed 's/.*/a:&: bad/'; exit 1"); len(all) != maxFindings+1 {
		t.Errorf("%d findings", len(all))
	}
}

func TestAKeyInTheOutputIsRedactedBeforeItIsCut(t *testing.T) {
	body := "echo -----BEGIN PRIVATE" + " KEY-----; for i in $(seq 50); do echo " + strings.Repeat(
		"aB3c",
		16,
	) + "; done; echo -----END; exit 1"
	if message := findings(t, body)[0].Message; strings.Contains(message, "aB3c") {
		t.Errorf("message: %q", message)
	}
}

func TestJSON(t *testing.T) {
	result := script(t, `
-- tool --
echo '{"status": "incomplete", "reason": "no dictionary", "findings": [
  {"file": "a.txt", "line": 1, "message": "typo", "help": "mend it", "rule": "spelling"},
  {"file": "a.txt", "line": 2, "message": "long", "severity": "warning"}]}'
-- a.txt --
# want "typo; mend it .spelling."
# want warning "long"
`)
	if fmt.Sprint(result.Incomplete) != "[no dictionary]" {
		t.Errorf("incomplete: %v", result.Incomplete)
	}
	outside := findings(t, `echo '{"findings": [{"file": "/bin/sh", "line": 2, "message": "far"}]}'`)
	if len(outside) != 1 || outside[0].File != "" || outside[0].Message != "/bin/sh:2: far" {
		t.Errorf("findings: %v", outside)
	}
	for output, option := range map[string]checktest.Option{
		`{"findings": [{"file": "a.t`:                                                       checktest.WantError("not valid JSON"),
		`{"findings": [{"line": "one"}]}`:                                                   checktest.WantError("not in the expected form"),
		`{"findings": [], "status": "errored", "reason": "no token"}`:                       checktest.WantError("no token"),
		`{"findings": null, "status": "skipped", "reason": "no use"}`:                       checktest.WantSkip("no use"),
		`{"version": "2.1.0", "runs": [{"invocations": [{"executionSuccessful": false}]}]}`: checktest.WantError("did not run to the end"),
	} {
		script(t, "-- tool --\necho '"+output+"'\n-- a.txt --\n", option)
	}
}

func TestSARIF(t *testing.T) {
	at := func(uri string, line int) string {
		return fmt.Sprintf(
			`"locations": [{"physicalLocation": {"artifactLocation": {"uri": "%s"}, "region": {"startLine": %d}}}]`,
			uri,
			line,
		)
	}
	script(t, `
-- tool --
cat <<END
{"version": "2.1.0", "runs": [{
  "tool": {"driver": {"rules": [{"id": "R1", "helpUri": "https://example.com/r1", "defaultConfiguration": {"level": "error"}}]}},
  "results": [
    {"ruleId": "R1", "message": {"text": "one"}, `+at("a%20b.txt", 1)+`},
    {"ruleIndex": 0, "level": "note", "message": {"text": "two"}, `+at("file://$PWD/a%20b.txt", 2)+`},
    {"ruleId": "R1", "suppressions": [{"kind": "inSource"}], `+at("a%20b.txt", 3)+`},
    {"ruleId": "R1", "kind": "pass", `+at("a%20b.txt", 3)+`}]}]}
END
-- a b.txt --
# want "one; see https://example.com/r1 .R1."
# want warning "two.*R1"
`)
}

func TestArgumentsFolderAndEnvironment(t *testing.T) {
	checktest.RunText(t, Check, `
-- sub/tool --
#!/bin/sh
printf -- '-x.txt:1: '; printf '<%s>' "$@" "$COLOUR" "$GATEPOST_NOW"; exit 1
-- sub/-x.txt --
# want "^<../[$].a.; b.txt><./-x.txt><[*]><red><2027-01-15T12:00:00Z> .tool.$"
-- $(a); b.txt --
`, checktest.Options(`{run: [./tool, "{files}", "*"], dir: sub, env: {COLOUR: red}}`), checktest.Match("**/*.txt"))
}

func TestAProgramThatCannotFinishBreaksTheCheck(t *testing.T) {
	script(
		t,
		"-- a.txt --\n",
		checktest.Options("run: no-such-program"),
		checktest.WantError("no-such-program is not on PATH; install it"),
	)
	script(t, "-- tool --\nkill -9 $$\n-- a.txt --\n", checktest.WantError("killed"))
}

func TestLongFileListsAreSplit(t *testing.T) {
	for files, want := range map[string]string{
		"aa bb too-long": "[lint aa bb -q] 2", "too-long c": "[lint too-long -q] 1", "": "[] 0",
	} {
		if got := fmt.Sprint(commandLine([]string{"lint", filesArg, "-q"}, strings.Fields(files), 5)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAFaultHidesNoFileAfterIt(t *testing.T) {
	script(t, `
-- tool --
echo "a.txt:1: imported"
for name; do grep -q stop "$name" && echo "$name:2: first" && break; done
exit 1
-- a.txt --
# want "imported"
stop # want "first"
-- b.txt --
-- c.txt --

stop # want "first"
`, checktest.Change(&checks.Change{}))
}

func TestValidate(t *testing.T) {
	for want, options := range map[string]Options{
		"needs run":              {},
		"[go, test, ./...]":      {Run: []string{"go test ./..."}},
		"an argument of its own": {Run: []string{"lint", "--files={files}"}},
		"not inside":             {Run: []string{"lint"}, Dir: `..\sibling`},
		"<nil>":                  {Run: []string{"./my tools/lint"}, Dir: "."},
	} {
		if got := fmt.Sprint(options.validate()); !strings.Contains(got, want) {
			t.Errorf("%v: got %s, want %s", options, got, want)
		}
	}
}

func TestFindingsGroupedUnderTheirFile(t *testing.T) {
	script(t, `
-- tool --
cat <<END

$PWD/a.txt
   1:5  error    Missing semicolon      semi
   2:1  warning  Unexpected console     no-console

 b.txt
 1:1  error  Did you really mean  Vale.Spelling
             'wrod'?

✖ 3 problems (2 errors, 1 warning)
END
exit 1
-- a.txt --
# want "^Missing semicolon .semi.$"
# want warning "^Unexpected console"
-- b.txt --
# want "^Did you really mean .wrod.. .Vale.Spelling.$"
`)
}
