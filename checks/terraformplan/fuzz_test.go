package terraformplan

import (
	"strings"
	"testing"
)

func FuzzOutline(f *testing.F) {
	f.Add("resource \"a\" \"b\" {}\nmodule m { source = \"./m\" }\n/* x")
	f.Add("{\"resource\": {\"a\":\n{\"b\": {}}}, \"module\": {\"m\": {\"source\": \"./m\"}}}")
	f.Fuzz(func(t *testing.T, source string) {
		for _, file := range []string{"main.tf", "main.tf.json"} {
			m := &module{blocks: map[string]place{}, calls: map[string]string{}}
			m.read(file, []byte(source))
			for name, at := range m.blocks {
				if at.line < 1 || at.line > 1+strings.Count(source, "\n") {
					t.Errorf("%s is on line %d of %s", name, at.line, file)
				}
			}
		}
	})
}
