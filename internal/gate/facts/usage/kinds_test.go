package usage

import (
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// A gate that asks whether a database is remote needs the facts to look for it.
func TestDatabaseProgramsHaveTheirKind(t *testing.T) {
	for _, gate := range []string{"databases", "migrations"} {
		var table struct {
			Tools map[string]struct {
				Language     string
				File, Hosted bool
				Changes      []string
			}
		}
		content, err := os.ReadFile("../../../../rego/gates/" + gate + "/data.yaml")
		if err != nil || yaml.Unmarshal(content, &table) != nil || len(table.Tools) == 0 {
			t.Fatal(gate, err)
		}
		for program, row := range table.Tools {
			parsed := Parse(program, strings.Fields(append(row.Changes, "")[0]))
			connects := len(row.Changes) > 0 || row.Language != "" && !row.File && !row.Hosted
			if connects && !parsed.IsA(Database, program) && !parsed.IsA(Migration, program) {
				t.Errorf("kinds.txt lacks %s, which the gate %s has", program, gate)
			}
		}
	}
}
