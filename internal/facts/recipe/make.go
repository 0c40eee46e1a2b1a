package recipe

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

type rule struct {
	prerequisites, recipe []string
}

type makefile struct {
	Run
	budget
	// variables holds each variable's definitions: several if they are conditional.
	variables map[string][]string
	rules     map[string]*rule
	patterns  []string
	first     string
	// expanding holds the variables being expanded, and visited the targets and
	// files that were reached.
	expanding, visited map[string]bool
	// choice is which conditional definition is taken, of choices.
	choice, choices int
	steps           []Step
}

// Make returns the steps of a makefile's targets, prerequisites first.
func Make(text string, run Run) []Step {
	m := &makefile{Run: run, variables: map[string][]string{}, rules: map[string]*rule{},
		expanding: map[string]bool{}, visited: map[string]bool{}}
	m.parse(text)
	goals := run.Words
	if len(goals) == 0 {
		goals = []string{m.first}
		if _, ok := m.variables[".DEFAULT_GOAL"]; ok {
			goals[0] = m.variable(".DEFAULT_GOAL")
		}
	}
	for _, goal := range goals {
		m.build(goal)
	}
	return m.steps
}

func (m *makefile) parse(text string) {
	var current []*rule
	conditions, defining := 0, ""
	for _, line := range lines(text) {
		keyword, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case defining != "" && keyword == "endef":
			defining = ""
		case defining != "":
			m.variables[defining][0] += withoutPrefixes(line) + "\n"
		case strings.HasPrefix(line, "\t") && current != nil:
			for _, r := range current {
				r.recipe = append(r.recipe, line)
			}
		case keyword == "" || keyword[0] == '#' || keyword == "else":
		case slices.Contains([]string{"ifeq", "ifneq", "ifdef", "ifndef"}, keyword):
			conditions++
		case keyword == "endif":
			conditions--
		case keyword == "define" && rest != "":
			defining = strings.TrimRight(rest, " :=")
			m.variables[defining] = []string{""}
		case strings.TrimLeft(keyword, "-s") == "include":
			m.include(rest)
		default:
			current = m.declare(line, conditions > 0)
		}
	}
}

func (m *makefile) include(names string) {
	for name := range strings.FieldsSeq(m.expand(names)) {
		if !m.visited["include "+name] {
			m.visited["include "+name] = true
			m.parse(m.Include(name))
		}
	}
}

// declare reads an assignment or the head of a rule, and returns the rules that
// the next recipe lines belong to.
func (m *makefile) declare(line string, conditional bool) []*rule {
	line, _, _ = strings.Cut(line, " #")
	at := indexOutside(line, ":=")
	if at < 0 {
		m.expand(line)
		return nil
	}
	if operator := strings.TrimLeft(line[at:], ":"); strings.HasPrefix(operator, "=") {
		m.assign(line[:at], strings.TrimSpace(operator[1:]), conditional, line[at] == ':')
		return nil
	}
	prerequisites, recipe, _ := strings.Cut(strings.TrimLeft(line[at:], ":"), ";")
	if indexOutside(prerequisites, "=") >= 0 {
		return m.declare(prerequisites, true) // A variable for this target only.
	}
	rules := []*rule{}
	for target := range strings.FieldsSeq(m.expand(line[:at])) {
		if m.rules[target] == nil {
			m.rules[target] = &rule{}
		}
		r := m.rules[target]
		r.prerequisites, r.recipe = append(r.prerequisites, prerequisites), append(r.recipe, recipe)
		if rules = append(rules, r); strings.Contains(target, "%") {
			m.patterns = append(m.patterns, target)
		} else if target[0] != '.' {
			m.first = cmp.Or(m.first, target)
		}
	}
	return rules
}

func (m *makefile) assign(left, value string, conditional, immediate bool) {
	words := strings.Fields(strings.TrimRight(left, "?+! \t"))
	if len(words) == 0 {
		return
	}
	name := words[len(words)-1]
	old := m.variables[name]
	switch {
	case strings.HasSuffix(left, "?") && old != nil:
		return
	case strings.HasSuffix(left, "+") && old != nil:
		value = old[len(old)-1] + " " + value
	case strings.HasSuffix(left, "!"):
		value, immediate = "$(shell "+value+")", true
	}
	if immediate && (strings.Contains(value, "$(shell") || strings.Contains(value, "("+name+")")) {
		value = strings.ReplaceAll(m.expand(value), "$", "$$")
	}
	if !m.spend(len(value)) {
		value = m.Unknown
	}
	if !conditional {
		old = nil
	}
	m.variables[name] = append(old, value)
}

// indexOutside finds one of the characters outside any $(…).
func indexOutside(text, characters string) int {
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case depth == 0 && strings.IndexByte(characters, c) >= 0:
			return i
		case c == '(' || c == '{':
			depth++
		case c == ')' || c == '}':
			depth--
		}
	}
	return -1
}

func (m *makefile) build(target string) {
	r, stem := m.rules[target], ""
	for _, pattern := range m.patterns {
		prefix, suffix, _ := strings.Cut(pattern, "%")
		rest, hasPrefix := strings.CutPrefix(target, prefix)
		if middle, hasSuffix := strings.CutSuffix(rest, suffix); r == nil && hasPrefix && hasSuffix && m.spend(len(target)) {
			r, stem = m.rules[pattern], middle
		}
	}
	if r == nil || m.visited[target] {
		return
	}
	m.visited[target] = true
	needed := strings.Fields(strings.ReplaceAll(m.expand(strings.Join(r.prerequisites, " ")), "%", stem))
	for _, prerequisite := range needed {
		m.build(prerequisite)
	}
	m.variables["@"], m.variables["*"], m.variables["@D"] = []string{target}, []string{stem}, []string{path.Dir(target)}
	m.variables["^"], m.variables["<"] = []string{strings.Join(needed, " ")}, []string{cmp.Or(needed...)}
	recipe := r.recipe
	if m.rules[".ONESHELL"] != nil {
		recipe = []string{""}
		for _, line := range r.recipe {
			recipe[0] += withoutPrefixes(line) + "\n"
		}
	}
	for _, line := range recipe {
		for m.choice, m.choices = 0, 1; m.choice < m.choices; m.choice++ {
			if code := withoutPrefixes(m.expand(line)); code != "" {
				m.steps = append(m.steps, Step{Target: target, Code: code})
			}
		}
	}
}

func (m *makefile) expand(text string) string {
	var expanded strings.Builder
	for {
		before, after, found := strings.Cut(text, "$")
		if expanded.WriteString(before); !found || after == "" {
			return expanded.String()
		}
		if !m.spend(len(text)/16 + len(before)) {
			return m.Unknown
		}
		reference, length := after[:1], 1
		if reference == "(" || reference == "{" {
			if length = indexOutside(after[1:], ")}") + 2; length == 1 {
				return expanded.String() + m.Unknown
			}
			reference = after[1 : length-1]
		}
		value := m.reference(reference)
		m.spend(len(value))
		expanded.WriteString(value)
		text = after[length:]
	}
}

// reference expands what is inside $(…).
func (m *makefile) reference(text string) string {
	function, rest, isCall := strings.Cut(text, " ")
	name, _, isSubstitution := strings.Cut(text, ":")
	switch {
	case text == "$":
		return "$"
	case !isCall && isSubstitution:
		return m.renamed(m.variable(name), text[len(name)+1:])
	case !isCall:
		return m.variable(m.expand(text))
	}
	first, last, _ := strings.Cut(rest, ",")
	switch function {
	case "shell":
		return strings.Join(strings.Fields(m.Output(m.expand(rest))), " ")
	case "call":
		for i, arg := range strings.Split(last, ",") {
			m.variables[string(rune('1'+i))] = []string{strings.ReplaceAll(m.expand(arg), "$", "$$")}
		}
		return m.variable(strings.TrimSpace(first))
	case "wildcard", "abspath", "realpath", "strip", "sort", "firstword":
		return m.expand(rest)
	case "or":
		return m.expand(rest[strings.LastIndexByte(rest, ',')+1:])
	case "addprefix":
		prefix := m.expand(first)
		return prefix + strings.Join(strings.Fields(m.expand(last)), " "+prefix)
	case "info", "warning", "error", "eval":
		m.expand(rest)
		return ""
	}
	m.expand(rest)
	return m.Unknown
}

// renamed applies a substitution reference such as .c=.o.
func (m *makefile) renamed(names, substitution string) string {
	from, to, _ := strings.Cut(m.expand(substitution), "=")
	if strings.Contains(substitution, "%") || len(to) > len(from)+16 {
		return m.Unknown
	}
	return strings.ReplaceAll(names+" ", from+" ", to+" ")
}

func (m *makefile) variable(name string) string {
	if value, ok := m.Variables[name]; ok {
		return value
	}
	if definitions := m.variables[name]; len(definitions) > 0 && !m.expanding[name] {
		m.expanding[name], m.choices = true, max(m.choices, len(definitions))
		defer delete(m.expanding, name)
		return m.expand(definitions[min(m.choice, len(definitions)-1)])
	}
	switch name {
	case "MAKE", "CC", "AR":
		return strings.ToLower(name)
	case "CXX":
		return "c++"
	case "RM":
		return "rm -f"
	case "CURDIR":
		return m.Dir
	case "MAKEFILE_LIST":
		return "Makefile"
	case "Q", "AT":
		return "" // By custom these hold only the @ that silences a line.
	}
	return m.Environment(name)
}
