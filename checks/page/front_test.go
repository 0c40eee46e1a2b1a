package page

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFrontFields(t *testing.T) {
	tests := []struct {
		name, source, body string
		want               []string
	}{
		{"YAML", "---\n# c\nTitle: é # d\n\"a b\": [1]\n---\nbody", "body",
			[]string{"3:1 Title=é (é # d)", "4:1 a b=[1] ([1])"}},
		{"BOM, CRLF and empty lines", "\uFEFF\r\n\r\n---\r\n# c\r\na: |\r\n  x\r\n\r\nb: 2\r\n---\r\nbody", "body",
			[]string{"5:1 a=x\n (|)", "8:1 b=2 (2)"}},
		{"spaces after the delimiter", "--- \na: 1\n--- \nbody", " \nbody", []string{"2:1 a=1 (1)"}},
		{"merge key", "---\nx: &x {a: 1}\n<<: *x\n---\n", "", []string{"2:1 x=map[a:1] (&x {a: 1})", "2:1 a=1 ()"}},
		{"TOML", "+++\n a = 'x'\nb.c = 1\n[d]\ne = 2\n+++\nbody", "body",
			[]string{"2:2 a=x ('x')", "3:1 b=map[c:1] (1)", "4:2 d=map[e:2] ()"}},
		{"JSON", "\n{\n  \"a\": \"}\",\n  \"b\": {\"c\": 1}\n}\nbody", "body",
			[]string{"3:3 a=} ()", "4:3 b=map[c:1] ()"}},
		{"Org", "#+TITLE: a\nbody", "body", []string{"1:3 TITLE=a (a)"}},
		{"empty", "---\n---\nbody", "body", nil},
		{"only a comment", "---\n# c\n---\nbody", "body", nil},
		{"none", "a\n\n---\nb: 1\n---\n", "a\n\n---\nb: 1\n---\n", nil},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			p := New("a.md", []byte(test.source))
			if fault := p.Front().Fault; fault != nil {
				t.Fatal(fault.Message)
			}
			var got []string
			for _, f := range p.Front().Fields {
				got = append(got, fmt.Sprintf("%d:%d %s=%v (%s)", f.Pos.Line, f.Pos.Column, f.Key, f.Value, f.Written))
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
			if body := test.source[p.BodyStart():]; body != test.body {
				t.Errorf("body is %q, want %q", body, test.body)
			}
		})
	}
}

func laughs(levels int, use string) string {
	var text strings.Builder
	for i := 1; i <= levels; i++ {
		fmt.Fprintf(&text, "a%d: &a%d "+use+"\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	return "---\na0: &a0 {k: x}\n" + text.String() + "---\n"
}

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestFrontFaults(t *testing.T) {
	tests := []struct {
		name, source string
		kind         FaultKind
		line         int
	}{
		{"unclosed YAML", "\n---\na: 1\n ---\n", Unclosed, 2},
		{"unclosed JSON", "{\"a\": 1\n", Unclosed, 1},
		{"list", "- a\n", FalseStart, 1},
		{"shortcode", "{{< a >}}\n", FalseStart, 1},
		{"repeated key", "---\r\na: 1\r\n# c\r\na: 2\r\n---\r\n", Syntax, 4},
		{"not a map", "---\ntext\n---\n", Syntax, 2},
		{"TOML", "+++\na = 1\nb = c\n+++\n", Syntax, 3},
		{"repeated TOML key", "+++\na = 1\na = 2\n+++\n", Syntax, 3},
		{"JSON comma", "{\n\"a\": 1,\n\"b\": 2,\n}\n", Syntax, 3},
		{"alias within its anchor", "---\nb: 1\na: &a {<<: [*a, *a]}\n---\n", Syntax, 3},
		{"aliases", laughs(40, "[%s]"), PastLimit, 2},
		{"merges", laughs(40, "{<<: [%s]}"), PastLimit, 2},
		{"brackets", "---\na: " + strings.Repeat("[", 100_000) + "\n---\n", PastLimit, 2},
		{"dashes", "---\na:\n" + strings.Repeat("- ", 1000) + "\n---\n", PastLimit, 2},
		{"keys", "---\n" + numbered("k%d: 1\n", maxKeys+1) + "---\n", PastLimit, 2},
		{"empty items", "---\na:\n" + strings.Repeat("-\n", maxYAMLValues) + "---\n", PastLimit, 2},
		{"TOML keys", "+++\n" + numbered("k%d = 1\n", maxKeys+1) + "+++\n", PastLimit, 2},
		{"dotted TOML key", "+++\na = {" + strings.Repeat("a.", 200_000) + "a = 1}\n+++\n", PastLimit, 2},
		{"size", "+++\n" + strings.Repeat("\n", MaxFrontMatterBytes+1) + "+++\n", PastLimit, 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			fault := New("a.md", []byte(test.source)).Front().Fault
			if fault == nil || fault.Kind != test.kind || fault.Pos.Line != test.line {
				t.Errorf("fault is %+v, want kind %d on line %d", fault, test.kind, test.line)
			}
		})
	}
}

func FuzzFront(f *testing.F) {
	for _, seed := range []string{"---\na: &x [1]\nb: *x\n---\n", "\uFEFF+++\r\na.b = 1\r\n[c]\r\n+++", `{"a": "\"}"}`,
		"#+A: b", "- a"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		p := New("a.md", source)
		front := p.Front()
		if p.BodyStart() > len(source) || front.Fault != nil && (len(front.Fields) > 0 || front.Fault.Pos.Line < 1) {
			t.Fatalf("body at %d with %+v", p.BodyStart(), front)
		}
		for _, field := range front.Fields {
			if field.Pos.Offset > p.BodyStart() {
				t.Fatalf("%+v lies in the body, which starts at %d", field, p.BodyStart())
			}
		}
	})
}
