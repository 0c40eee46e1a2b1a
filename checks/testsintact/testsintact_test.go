package testsintact_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/checks/testsintact"
)

// archive turns files written as diffs, with a column of +, - or space, into both versions.
func archive(diffs string) string {
	var before, now strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(diffs, "\n")) {
		if names, header := strings.CutPrefix(strings.TrimSpace(line), "=== "); header {
			old, renamed, _ := strings.Cut(names, " > ")
			if old != "nothing" {
				fmt.Fprintf(&before, "-- before/%s --\n", old)
			}
			if renamed != "nothing" {
				fmt.Fprintf(&now, "-- %s --\n", cmp.Or(renamed, old))
			}
			continue
		}
		if line[0] != '+' {
			before.WriteString(line[1:])
		}
		if line[0] != '-' {
			now.WriteString(line[1:])
		}
	}
	return before.String() + now.String()
}

func TestChanges(t *testing.T) {
	for name, diffs := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checktest.RunChange(t, testsintact.Check, archive(diffs))
		})
	}
}

func TestRemovalCanBeAnError(t *testing.T) {
	checktest.RunChange(t, testsintact.Check, archive(`
=== test_a.py
 import a # want "test_a.* is removed"
-def test_a():
-    assert a.b()
`), checktest.Options("removed: error"))
}

func TestOnlyMatchedFilesGetFindings(t *testing.T) {
	checktest.RunChange(t, testsintact.Check, archive(`
=== nothing > samples/a.test.js
+it.only("a", () => {})
=== nothing > src/a.test.js
+it.only("a", () => {}) // want "focused"
`), checktest.Match("src/**"))
}

func TestScriptsAreJudgedOneByOne(t *testing.T) {
	for scripts, want := range map[string]string{
		`"test": "jest", "clean": "rm x || true"`:           "",
		`"test": "bash -o pipefail -c 'jest | tee log'"`:    "",
		`"clean": "rm x", "test": "jest || true", "a": "b"`: ` // want "lets failing"`,
		`"clean": "rm x", "test": "echo ok"`:                ` // want "lets failing"`,
		`"test": "jest 2>&1 | tee test.log", "clean": "rm"`: ` // want "lets failing"`,
	} {
		checktest.RunChange(t, testsintact.Check, archive(`=== package.json
-{"name": "a", "scripts": {"clean": "rm x", "test": "jest"}}
+{"name": "a", "scripts": {`+scripts+`}}`+want+"\n"+`=== Makefile
+test:
+	go test ./...
`))
	}
}

func TestOtherWaysToSwitchATestOff(t *testing.T) {
	checktest.RunChange(t, testsintact.Check, archive(`
=== src/a.rs
 #[test]
+#[should_panic] // want "skipped"
 fn adds() { assert!(add()); }
+#[test]
+#[should_panic]
+fn refuses() { divide(1, 0); }
=== a.test.js
+it
+  .skip('a', () => {}) // want "skipped"
+it
+  .only('b', async () => {}) // want "focused"
`))
}

func TestATestThatMovesAmongTheFixturesIsRemoved(t *testing.T) {
	const content = "func TestA(t *testing.T) {\n\tt.Fatal()\n}\n"
	change := &checks.Change{
		Files:  []checks.ChangedFile{{Path: "testdata/a_test.go", Kind: checks.Renamed, From: "a_test.go"}},
		Before: func(string) ([]byte, error) { return []byte(content), nil },
	}
	checktest.RunText(t, testsintact.Check,
		"-- testdata/a_test.go --\n// want warning \"TestA.* is removed\"\n"+content, checktest.Change(change))
}
