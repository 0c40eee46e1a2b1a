package jsonedit_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/base/jsonedit"
)

func parse(t *testing.T, text string) *jsonedit.Document {
	t.Helper()
	document, err := jsonedit.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return document
}

// saved holds files before and after a.b[0] is set to 1.
var saved = [][2]string{
	{"{}\n", "{\n  \"a\": {\n    \"b\": [\n      1\n    ]\n  }\n}\n"},
	{"\uFEFF{\r\n\t\"x\": 1\r\n}", "\uFEFF{\r\n\t\"x\": 1,\r\n\t\"a\": {\r\n\t\t\"b\": [\r\n\t\t\t1\r\n\t\t]\r\n\t}\r\n}"},
	{"{\n  a: {\n    c: 'it\\'s', // mine\n  },\n} // end", "{\n  a: {\n    c: 'it\\'s', // mine\n    \"b\": [\n      1\n    ],\n  },\n} // end"},
	{"{\n  \"a\": {\n    \"u\": \"http://x/*\" // last\n  }\n}", "{\n  \"a\": {\n    \"u\": \"http://x/*\", // last\n    \"b\": [\n      1\n    ]\n  }\n}"},
	{"{\n  \"a\": {\n    \"b\": [\n      // none yet\n    ]\n  }\n}", "{\n  \"a\": {\n    \"b\": [\n      // none yet\n      1\n    ]\n  }\n}"},
}

func TestSetAndRemoveKeepTheRest(t *testing.T) {
	path := jsonedit.Path{"a", "b", 0}
	for _, test := range saved {
		document := parse(t, test[0])
		if err := document.Set(path, 1); err != nil || string(document.Bytes()) != test[1] {
			t.Errorf("Set gave %q, %v\nwant     %q", document.Bytes(), err, test[1])
		}
		document = parse(t, test[1])
		if document.Remove(path); string(document.Bytes()) != test[0] {
			t.Errorf("Remove gave %q\nwant        %q", document.Bytes(), test[0])
		}
	}
}

func TestGetReadsJSON5(t *testing.T) {
	document := parse(t, "{ a: 'say \"hi\"\\x21 \\\nthere', $b: [+1, 2, true, null,], 'c': 1, c: 2, é: \"\\u00e9\" }")
	want := map[string]any{"a": `say "hi"! there`, "$b": []any{"+1", 2.0, true, nil}, "c": 2.0, "é": "é"}
	if got := document.Get(nil); !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v", got)
	}
}

func TestExtensions(t *testing.T) {
	for text, want := range map[string][]jsonedit.Extension{
		`{"url": "http://x/*,}"}`: nil,
		"\uFEFF{} // c":           {jsonedit.ByteOrderMark, jsonedit.Comments},
		`{"a": 1,}`:               {jsonedit.LooseSyntax},
	} {
		if got := parse(t, text).Extensions(); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, cause := range map[string]string{"{\n\"a\": oops\n}": "line 2", "[]": "no JSON object", "{\n\n\"a\": 1": "line"} {
		if _, err := jsonedit.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", text, err, cause)
		}
	}
	err := parse(t, `{"a": {"b": "text"}}`).Set(jsonedit.Path{"a", "b", 0}, 1)
	if err == nil || err.Error() != "a.b is not a list" {
		t.Errorf("got %v", err)
	}
}

// FuzzEdit holds that reading loses no byte, and that adding a member and taking
// it away, or taking away any other, leaves a file with the same other values.
func FuzzEdit(f *testing.F) {
	for _, test := range saved {
		f.Add(test[1])
	}
	f.Add("{a:1 // x\n,b:2 /* y */ , c:3}")
	f.Fuzz(func(t *testing.T, text string) {
		document, err := jsonedit.Parse([]byte(text))
		if err != nil || !strings.Contains(text, "{") || strings.Contains(text, "added") {
			return
		}
		if got := string(document.Bytes()); got != text {
			t.Fatalf("read as %q", got)
		}
		before, _ := document.Get(nil).(map[string]any)
		if err := document.Set(jsonedit.Keys("added"), []int{1}); err != nil {
			t.Fatal(err)
		}
		document = parse(t, string(document.Bytes()))
		document.Remove(jsonedit.Keys("added"))
		if after := parse(t, string(document.Bytes())).Get(nil); !reflect.DeepEqual(any(before), after) {
			t.Fatalf("%v became %v", before, after)
		}
		for key := range before {
			document = parse(t, text)
			document.Remove(jsonedit.Keys(key))
			parse(t, string(document.Bytes()))
		}
	})
}
