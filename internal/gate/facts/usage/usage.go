// Package usage knows how programs read their arguments: which flags take a
// value, which words are files and what happens to them, and where a wrapped
// command starts. The knowledge is in the tables beside this file, whose form
// README.md describes.
package usage

import (
	_ "embed" // for the tables
	"slices"
	"strings"
	"sync"
)

var (
	//go:embed files.txt
	files string
	//go:embed wrappers.txt
	wrappers string
	//go:embed tools.txt
	tools string
)

// Role is what an argument is for. README.md lists the roles.
type Role string

// row is the entry of one program or subcommand.
type row struct {
	// name is the first of the row's names.
	name     string
	operands []Role
	// repeated is the index of the operand that takes any number of words, or -1.
	repeated int
	traits   []string
	flags    []flag
}

// flag is a flag that takes a value, sets a trait, or both.
type flag struct {
	name string
	// role is that of its value, or "" if it takes none.
	role  Role
	trait string
	// attached is set if the value is optional, and so never a word of its own.
	attached bool
}

// index maps each name to the text of its row.
var index = sync.OnceValue(func() map[string]string {
	rows := make(map[string]string, 1024)
	for _, table := range [...]string{files, wrappers, tools} {
		for table != "" {
			end := rowEnd(table)
			if text := table[:end]; text[0] != '#' {
				names, _, _ := strings.Cut(text, ":")
				for name := range strings.FieldsSeq(names) {
					rows[name] = text
				}
			}
			table = table[end:]
		}
	}
	return rows
})

// rowEnd returns the length of the first line and its indented continuations.
func rowEnd(table string) (end int) {
	for {
		length := strings.IndexByte(table[end:], '\n')
		if length < 0 {
			return len(table)
		}
		if end += length + 1; end == len(table) || table[end] != ' ' {
			return end
		}
	}
}

func lookup(name string) (*row, bool) {
	text, ok := index()[name]
	if !ok {
		return nil, false
	}
	names, rest, _ := strings.Cut(text, ":")
	r := &row{repeated: -1, flags: make([]flag, 0, strings.Count(rest, " -"))}
	r.name, _, _ = strings.Cut(names, " ")
	for item := range strings.SplitSeq(rest, " ") {
		if item = strings.TrimRight(item, "\r\n"); item == "" {
			continue
		}
		switch item[0] {
		case '-':
			r.flags = append(r.flags, parseFlag(item))
		case '+':
			r.traits = append(r.traits, item[1:])
		default:
			role, repeated := strings.CutSuffix(item, "*")
			if repeated {
				r.repeated = len(r.operands)
			}
			r.operands = append(r.operands, Role(role))
		}
	}
	return r, true
}

func parseFlag(item string) flag {
	item, trait, _ := strings.Cut(item, "+")
	name, role, hasRole := strings.Cut(item, "=")
	name, attached := strings.CutSuffix(name, "?")
	if !hasRole && (trait == "" || attached) {
		role = string(Text)
	}
	return flag{name: name, role: Role(role), trait: trait, attached: attached}
}

// Arg is an operand, or the value of a flag.
type Arg struct {
	Role  Role
	Value string
	// Flag is the flag that it is the value of, or "".
	Flag string
}

// Parsed is a command's words, sorted by what they are for.
type Parsed struct {
	// Name is the row that applied: the program's first name in the tables, with
	// its subcommands after dots, such as docker.compose.exec. For a program
	// that is not in the tables, it is the program.
	Name string
	// Flags, Options and Operands are what policies see.
	Flags    []string
	Options  map[string][]string
	Operands []string
	// Args holds the operands after the subcommands, and the flags' values.
	Args []Arg
	// Rest holds the words of a command or script that the program starts, and
	// RestRole says how it reads them.
	Rest     []string
	RestRole Role
	// Surplus counts the operands beyond those that the row lists singly.
	Surplus int

	traits []string
	// rows holds the row of the program and of each subcommand.
	rows []*row
}

// Is reports whether the row, or a flag that was given, sets a trait.
func (p *Parsed) Is(trait string) bool { return slices.Contains(p.traits, trait) }

// Has reports whether any of the flags was given.
func (p *Parsed) Has(flags ...string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool { return slices.Contains(p.Flags, flag) })
}

// Values returns the arguments that have one of the roles, in order.
func (p *Parsed) Values(roles ...Role) []string {
	var values []string
	for _, arg := range p.Args {
		if slices.Contains(roles, arg.Role) {
			values = append(values, arg.Value)
		}
	}
	return values
}

// Value returns the last argument that has the role, or "".
func (p *Parsed) Value(role Role) string {
	for _, arg := range slices.Backward(p.Args) {
		if arg.Role == role {
			return arg.Value
		}
	}
	return ""
}
