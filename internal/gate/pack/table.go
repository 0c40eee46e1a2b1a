package pack

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/util"

	"github.com/gatepost/gatepost/internal/base/suggest"
	"github.com/gatepost/gatepost/internal/policy"
)

// tableGate is the gate that a tools.yaml in a policy folder becomes.
const tableGate = `# METADATA
# custom: {fix: "use a form of the command that changes nothing, or ask the person"}
package gatepost.gates.tools

import data.gatepost.lib.tools

objections contains found if {
	some index, command in input.commands
	some found in tools.objections(data.gatepost_tools[%q][command.argv[0]], command, index)
}
`

// Table returns the rows of a gate's tools table by program.
func Table(set *policy.Set, gate string) map[string]any {
	return object(set.Data, "gates", gate, "tools")
}

// addTables makes a gate of each tools.yaml.
func addTables(set *policy.Set) error {
	tables := map[string]any{}
	for _, file := range slices.Sorted(maps.Keys(set.Tables)) {
		var content map[string]any
		if err := util.Unmarshal(set.Tables[file], &content); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		rows := object(content, "tools")
		if len(rows) == 0 {
			return fmt.Errorf("%s:1: the file has no programs under the key tools, so it would guard nothing", file)
		}
		set.DataFiles[file], tables[file] = set.Tables[file], rows
		if err := checkTable(set, rows, &ast.Location{File: file, Row: 1}); err != nil {
			return err
		}
		if err := set.AddModule(file, fmt.Appendf(nil, tableGate, file)); err != nil {
			return err
		}
	}
	if len(tables) > 0 {
		set.Data["gatepost_tools"] = tables
	}
	return nil
}

// slip is a fault in a table that would make a rule quietly never hold, or fail
// only when its program is run.
type slip struct {
	// word is the text at fault, by which its line is found.
	word    string
	problem string
}

func (s *slip) Error() string { return s.problem }

// locate gives a slip the line of the data file that holds it, after the word that
// starts its row. A table that is written in Rego has the line of the rule that uses it.
func locate(set *policy.Set, err error, row string, usedAt *ast.Location) error {
	fault, ok := errors.AsType[*slip](err)
	if !ok {
		return err
	}
	asWord := func(word string) *regexp.Regexp {
		return regexp.MustCompile(`(?m)^[^#\n]*?(^|[^\w#\n-])` + regexp.QuoteMeta(word) + `([^\w-]|$)`)
	}
	for _, file := range slices.Sorted(maps.Keys(set.DataFiles)) {
		text := string(set.DataFiles[file])
		if start := asWord(row).FindStringIndex(text); start != nil {
			if at := asWord(fault.word).FindStringIndex(text[start[0]:]); at != nil {
				usedAt = &ast.Location{File: file, Row: 1 + strings.Count(text[:start[0]+at[0]], "\n")}
				break
			}
		}
	}
	if usedAt == nil {
		return fmt.Errorf("the row of %s: %w", row, err)
	}
	return policy.ErrorAt(usedAt, "in a tools table: "+fault.problem)
}

func checkTable(set *policy.Set, rows map[string]any, usedAt *ast.Location) error {
	for _, program := range slices.Sorted(maps.Keys(rows)) {
		err := checkRow(rows[program])
		if bare := strings.TrimSuffix(strings.ToLower(program), ".exe"); rows[bare] == nil ||
			strings.Contains(program, " ") {
			err = &slip{
				program,
				fmt.Sprintf("%q would match no command; write the program's name alone, in lower case", program),
			}
		}
		if err != nil {
			return locate(set, err, program, usedAt)
		}
	}
	return nil
}

// checkUsedRow checks a constant that a rule gives to tools.objections.
func (b *builder) checkUsedRow(row ast.Value, usedAt *ast.Location) error {
	if row == nil {
		return policy.ErrorAt(usedAt, "tools.table names no table; put it under tools in gates/NAME/data.yaml")
	}
	if b.builtin || b.soundRows[row.String()] {
		return nil
	}
	b.soundRows[row.String()] = true
	plain, err := ast.JSON(row)
	if err != nil {
		return err
	}
	err = checkRow(plain)
	if fault, ok := errors.AsType[*slip](err); ok {
		return locate(b.set, err, fault.word, usedAt)
	}
	return err
}

func checkRow(row any) error {
	if err := checkKeys(row, RowKeys); err != nil {
		return err
	}
	when := object(row, "when")
	for _, phrase := range slices.Sorted(maps.Keys(when)) {
		cases, isList := when[phrase].([]any)
		if !isList {
			return &slip{phrase, fmt.Sprintf("%q needs a list of cases", phrase)}
		}
		for _, conditions := range cases {
			if err := checkKeys(conditions, CaseKeys); err != nil {
				return err
			}
			if object(conditions)["class"] == nil {
				return &slip{phrase, fmt.Sprintf("a case of %q has no class", phrase)}
			}
		}
	}
	return nil
}

func checkKeys(value any, keys []Key) error {
	table, isObject := value.(map[string]any)
	if !isObject {
		return &slip{fmt.Sprint(value), fmt.Sprintf("expected keys and values, found %v", value)}
	}
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.Name
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		known := slices.Index(names, name)
		if known < 0 {
			nearest := suggest.Nearest(name, names)
			return &slip{name, fmt.Sprintf("unknown key %q; the nearest is %q", name, nearest)}
		}
		if err := keys[known].check(table[name]); err != nil {
			return &slip{name, name + ": " + err.Error()}
		}
	}
	return nil
}

// object follows keys down to an object, which is nil if there is none.
func object(value any, keys ...string) map[string]any {
	found, _ := value.(map[string]any)
	for _, key := range keys {
		found, _ = found[key].(map[string]any)
	}
	return found
}
