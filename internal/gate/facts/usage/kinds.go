package usage

import (
	_ "embed" // for the table
	"slices"
	"strings"
	"sync"
)

//go:embed kinds.txt
var kinds string

// Kind is a kind of command. kinds.txt says what each means and lists its members.
type Kind string

// The kinds.
const (
	Described Kind = "described"
	OwnH      Kind = "own-h"
	Cluster   Kind = "cluster"
	Docker    Kind = "docker"
	Database  Kind = "database"
	Migration Kind = "migration"
	Network   Kind = "network"
	Random    Kind = "random"
	Installer Kind = "installer"
	Tester    Kind = "tester"
)

// The kinds of MCP tool.
const (
	ToolOnFiles Kind = "tool-on-files"
	ToolLists   Kind = "tool-lists"
	ToolDeletes Kind = "tool-deletes"
	ToolWrites  Kind = "tool-writes"
	ToolRuns    Kind = "tool-runs"
	ToolReads   Kind = "tool-reads"
)

// Names reports whether an MCP tool's name has one of the words of the kind.
func (k Kind) Names(tool string) bool {
	return slices.ContainsFunc(strings.Fields(members()[k]), func(word string) bool {
		return strings.Contains(tool, word)
	})
}

// members maps each kind to its items, with a space before and after each.
var members = sync.OnceValue(func() map[Kind]string {
	lists := map[Kind]string{}
	for table := kinds; table != ""; table = table[rowEnd(table):] {
		if name, items, ok := strings.Cut(table[:rowEnd(table)], ":"); ok && name[0] != '#' {
			lists[Kind(name)] = strings.ReplaceAll(strings.ReplaceAll(items, "\r", ""), "\n", " ")
		}
	}
	return lists
})

// IsA reports whether a program with these arguments is of a kind.
func (p *Parsed) IsA(kind Kind, program string) (is bool) {
	list := members()[kind]
	if !strings.Contains(list, program) {
		return false
	}
	const maxSubcommands = 2
	words := append([]string{program}, p.Operands[:min(len(p.Operands), maxSubcommands)]...)
	for i := range words {
		phrase := strings.Join(words[:i+1], ".")
		items := []string{phrase}
		if i == len(p.Operands) {
			items = append(items, phrase+"$")
		}
		for _, flag := range p.Flags {
			items = append(items, phrase+"."+flag)
		}
		for _, item := range items {
			if strings.Contains(list, " !"+item+" ") {
				return false
			}
			is = is || !strings.Contains(item, " ") && strings.Contains(list, " "+item+" ")
		}
	}
	return is
}

// TakesValue reports whether the program's row gives a flag a value.
func (p *Parsed) TakesValue(flag string) bool {
	f, _ := (&parser{Parsed: *p}).find(flag)
	return f.role != ""
}
