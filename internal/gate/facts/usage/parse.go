package usage

import (
	"cmp"
	"slices"
	"strings"
)

// maxCluster is the longest run of letters that is taken for short flags.
const maxCluster = 12

// parser reads one command's words.
type parser struct {
	Parsed
	words []string
	// positions holds the indexes in Args of the operands.
	positions []int
	// guess is the role that the flag before suggests for the next operand.
	guess Role
	// ended is set after --.
	ended bool
	seen  map[string]bool
}

// Parse sorts the arguments of a program.
func Parse(program string, args []string) *Parsed {
	p := &parser{Parsed: Parsed{Name: program, Flags: []string{}, Options: map[string][]string{}, Operands: []string{}},
		words: args}
	if r, ok := lookup(program); ok {
		p.enter(r)
	} else {
		p.enter(&row{name: program, repeated: -1})
	}
	if p.Name == "tar" && len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		p.words = append([]string{tarCluster(args[0])}, args[1:]...)
	}
	for len(p.words) > 0 && p.RestRole == "" {
		word := p.next()
		switch {
		case word == "--" && !p.ended:
			if p.ended = true; p.Is("dashes") && len(p.words) > 0 {
				p.Rest, p.RestRole = p.words, Command
			}
		case len(word) > 1 && word[0] == '-' && !p.ended && !p.Is("noflags"):
			p.flag(word)
		default:
			p.operand(word)
		}
	}
	p.assignRoles()
	return &p.Parsed
}

// tarCluster rewrites tar's old spelling of flags, such as cfz, as a cluster.
func tarCluster(letters string) string {
	if before, after, ok := strings.Cut(letters, "f"); ok {
		letters = before + after + "f"
	}
	return "-" + letters
}

func (p *parser) enter(r *row) {
	// Of a program's traits, only its way of spelling flags holds for a subcommand.
	if len(p.rows) > 0 {
		p.traits = slices.DeleteFunc(p.traits, func(trait string) bool {
			return trait != "long" && slices.Contains(p.row().traits, trait)
		})
	}
	p.rows, p.Name, p.traits = append(p.rows, r), r.name, append(p.traits, r.traits...)
}

func (p *parser) row() *row { return p.rows[len(p.rows)-1] }

func (p *parser) next() string {
	word := p.words[0]
	p.words = p.words[1:]
	return word
}

func (p *parser) find(name string) (flag, bool) {
	for _, r := range slices.Backward(p.rows) {
		if (r != p.row() || len(p.positions) > 0) && slices.Contains(r.traits, "leading") {
			continue
		}
		if i := slices.IndexFunc(r.flags, func(f flag) bool { return f.name == name }); i >= 0 {
			return r.flags[i], true
		}
	}
	return flag{name: name}, false
}

func (p *parser) flag(word string) {
	p.guess = ""
	name, value, attached := strings.Cut(word, "=")
	if f, known := p.find(name); known && (len(name) > 2 || !attached) || word[1] == '-' || p.Is("long") {
		p.take(f, value, attached)
		return
	}
	if len(word) > 2 || word == "-?" {
		p.note(name)
	}
	for i := 1; i < len(word) && i <= maxCluster; i++ {
		if word[i] == '=' {
			p.option(name, value)
			p.Args = append(p.Args, Arg{Role: commonRole(name), Value: value, Flag: name})
			return
		}
		if !isAlphanumeric(word[i]) {
			return
		}
		f, _ := p.find("-" + word[i:i+1])
		rest := word[i+1:]
		if f.role != "" || rest == "" {
			p.take(f, cmp.Or(strings.TrimPrefix(rest, "="), rest), rest != "")
			return
		}
		p.set(f)
		if i == 1 {
			p.option(f.name, strings.TrimPrefix(rest, "="))
		}
	}
}

func isAlphanumeric(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

// take records a flag with the value that is attached to it or follows it.
func (p *parser) take(f flag, value string, attached bool) {
	p.set(f)
	switch {
	case attached:
	case len(p.words) > 0 && p.Name == "sed" && f.attached &&
		slices.Contains([]string{"", ".bak", ".orig"}, p.words[0]):
		value = p.next() // BSD sed takes the backup suffix as a word of its own.
	case len(p.words) == 0 || f.attached:
		return
	case f.role != "":
		if value = p.next(); f.trait == "pair" && len(p.words) > 0 {
			value = p.next()
		}
	default:
		if next := p.words[0]; f.trait == "" && (next == "-" || !strings.HasPrefix(next, "-")) {
			p.option(f.name, next)
			p.guess = commonRole(f.name)
		}
		return
	}
	p.option(f.name, value)
	if f.role == "" {
		f.role = commonRole(f.name)
	}
	if f.role == Module || f.role == Command || f.role == Task {
		p.Rest, p.RestRole = append([]string{value}, p.words...), f.role
		return
	}
	p.Args = append(p.Args, Arg{Role: f.role, Value: value, Flag: f.name})
}

func (p *parser) set(f flag) {
	p.note(f.name)
	if f.trait != "" && !p.Is(f.trait) {
		p.traits = append(p.traits, f.trait)
	}
}

func (p *parser) note(name string) {
	if p.seen == nil {
		p.seen = map[string]bool{}
	}
	if !p.seen[name] {
		p.seen[name] = true
		p.Flags = append(p.Flags, name)
	}
}

func (p *parser) option(name, value string) { p.Options[name] = append(p.Options[name], value) }

func (p *parser) operand(word string) {
	guess := p.guess
	p.guess = ""
	if p.Is("plus") && strings.HasPrefix(word, "+") {
		if word == "+o" && len(p.words) > 0 {
			p.next()
		}
		return
	}
	if word == "-" && p.Name == "env" {
		return
	}
	if p.Is("assigns") && strings.Contains(word, "=") && !p.awaitsProgram() &&
		(len(p.positions) == 0 || !p.Is("peel")) {
		p.Args = append(p.Args, Arg{Role: Env, Value: word})
		return
	}
	if len(p.positions) == 0 && !p.ended {
		if r, ok := lookup(p.Name + "." + word); ok {
			p.Operands = append(p.Operands, word)
			p.enter(r)
			return
		}
	}
	if roles := p.row().operands; len(p.positions) < len(roles) && roles[len(p.positions)].startsRest() {
		p.Rest, p.RestRole = append([]string{word}, p.words...), roles[len(p.positions)]
		p.finishRest()
		return
	}
	p.Operands = append(p.Operands, word)
	p.positions = append(p.positions, len(p.Args))
	p.Args = append(p.Args, Arg{Role: guess, Value: word})
}

// awaitsProgram reports whether the next operand is program text, as awk's first is.
func (p *parser) awaitsProgram() bool {
	roles := p.row().operands
	return len(p.positions) == 0 && len(roles) > 0 && roles[0] == Inline && p.Value(Inline) == "" && !p.Is("nopattern")
}

// finishRest shows policies the operands of a task, whose words are not a
// command of their own, and the first word of anything else.
func (p *parser) finishRest() {
	p.Operands = append(p.Operands, p.Rest[0])
	if p.RestRole != Task && p.RestRole != Script {
		return
	}
	own := Parse("", p.Rest[1:])
	if p.RestRole == Task {
		// A package manager reads its flags anywhere before --.
		end := len(p.words)
		if i := slices.Index(p.words, "--"); i >= 0 {
			end = i
		}
		tail := &parser{Parsed: Parsed{Options: map[string][]string{}, rows: p.rows}, words: p.words[:end]}
		for len(tail.words) > 0 && tail.RestRole == "" {
			if word := tail.next(); len(word) > 1 && word[0] == '-' {
				tail.flag(word)
			} else {
				p.Operands = append(p.Operands, word)
			}
		}
		p.Args, p.traits = append(p.Args, tail.Args...), append(p.traits, tail.traits...)
		own = &tail.Parsed
	}
	p.Operands = append(p.Operands, own.Operands...)
	for _, name := range own.Flags {
		p.note(name)
	}
	for name, values := range own.Options {
		p.Options[name] = append(p.Options[name], values...)
	}
}

// assignRoles gives the operands their roles, now that their number is known.
func (p *parser) assignRoles() {
	roles, repeated := p.row().operands, p.row().repeated
	given := func(role Role) bool {
		return slices.ContainsFunc(p.Args, func(arg Arg) bool { return arg.Flag != "" && arg.Role == role })
	}
	if len(roles) > 1 && (roles[0] == Pattern || roles[0] == Inline) && (given(roles[0]) || p.Is("nopattern")) {
		roles, repeated = roles[1:], repeated-1
	}
	if last := len(roles) - 1; last > 0 && roles[last] == Target && (given(Target) || len(p.positions) == 1) {
		roles = roles[:last]
	}
	extra := max(len(p.positions)-len(roles), -1)
	if p.Surplus = max(extra, 0); repeated >= 0 {
		p.Surplus = extra + 1
	}
	for i, position := range p.positions {
		if repeated >= 0 && i >= repeated {
			i = max(repeated, i-extra)
		}
		switch arg := &p.Args[position]; {
		case arg.Role != "" && arg.Role != Mention && (i >= len(roles) || roles[i] == Mention):
		case i < len(roles):
			arg.Role = roles[i]
		default:
			arg.Role = Mention
		}
	}
}
