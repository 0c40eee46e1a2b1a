package diffclean_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/checks/diffclean"
)

// run keeps markers and credentials out of this file: « and » are the markers, § is a token.
func run(t *testing.T, archive string, options ...checktest.Option) checktest.Result {
	t.Helper()
	expand := strings.NewReplacer("«", strings.Repeat("<", 7), "»", strings.Repeat(">", 7), "§", token())
	return checktest.RunText(t, diffclean.Check, expand.Replace(archive), options...)
}

func token() string { return "ghp_" + strings.Repeat("aB3", 12) }

func TestConflicts(t *testing.T) {
	run(t, `
-- whole.go --
« HEAD // want "HEAD.* marks an unresolved merge conflict"
a
||||||| base
=======
b
» topic
« HEAD // want "conflict"
» topic
-- half-resolved.txt --
b
» topic # want "topic"
-- innocent.md --
Heading
=======
|||||||
||||||| a |
 « indented
«< longer
»
-- tutorial.md --
~~~
« HEAD <!-- want warning "unless this code block is an example" -->
» topic
~~~
`+"-- windows.txt --\n\ufeff« HEAD # want `HEAD\" marks`\r\n=======\r\n» topic\r\n")
}

func TestCredentials(t *testing.T) {
	result := run(t, `
-- a.env --
NAME=é §  # want "a credential is written here .GitHub token.; remove it"
OTHER=${GITHUB_TOKEN}
`+"-- image.png --\n\x00 §\n")
	if got := fmt.Sprint(result.Findings); strings.Contains(got, token()[4:]) || result.Findings[0].Column != 8 {
		t.Errorf("findings: %s", got)
	}
}

func TestDoubtfulCredentialsAreWarnings(t *testing.T) {
	setting := "api_key: " + "Zq8vK2mX" + "w7Rb4TnY" + "c9Hs3JdP"
	run(t, "-- app.yaml --\n"+setting+` # want "a credential is written here"`+
		"\n-- testdata/app.yaml --\n"+setting+` # want warning "may be a credential"`+"\n")
}

func TestUTF16(t *testing.T) {
	content, err := unicode.UTF16(unicode.LittleEndian,
		unicode.UseBOM).NewEncoder().String("A=1\r\nB=" + token() + "\r\n")
	if err != nil {
		t.Fatal(err)
	}
	pass := &checks.Pass{Tree: &checks.Tree{Overlay: map[string][]byte{"a": []byte(content)}},
		Check: diffclean.Check, Files: []string{"a"}}
	if err := diffclean.Check.Run(t.Context(), pass); err != nil {
		t.Fatal(err)
	}
	if found := pass.Outcome().Findings; len(found) != 1 || found[0].Line != 2 {
		t.Errorf("findings: %v", found)
	}
}

func TestLargeFiles(t *testing.T) {
	for first, incomplete := range map[string]int{"text": 1, "\x00": 0} {
		archive := "-- large --\n" + first + strings.Repeat("a", checks.MaxFileBytes)
		if result := checktest.RunText(t, diffclean.Check, archive); len(result.Incomplete) != incomplete {
			t.Errorf("%q: incomplete: %v", first, result.Incomplete)
		}
	}
}
