package usage

import (
	"os"
	"strings"
	"testing"
)

// TestTables catches the slips that would make a row silently do nothing.
func TestTables(t *testing.T) {
	roles, rolesErr := os.ReadFile("roles.go")
	manual, manualErr := os.ReadFile("README.md")
	if rolesErr != nil || manualErr != nil {
		t.Fatal(rolesErr, manualErr)
	}
	all := files + wrappers + tools
	for name, text := range index() {
		r, _ := lookup(name)
		for _, f := range r.flags {
			r.operands, r.traits = append(r.operands, f.role), append(r.traits, f.trait)
		}
		for _, role := range r.operands {
			if role != "" && !strings.Contains(string(roles), `= "`+string(role)+`"`) {
				t.Errorf("%s: roles.go has no role %q", name, role)
			}
		}
		for _, trait := range r.traits {
			if trait != "" && !strings.Contains(string(manual), "`"+trait+"`") {
				t.Errorf("%s: README.md has no trait %q", name, trait)
			}
		}
		all = strings.Replace(all, text, "", 1)
	}
	for line := range strings.Lines(all) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			t.Errorf("a later row has taken all the names of: %s", line)
		}
	}
}
