package recipe

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

type rule struct {
	prerequisites, recipe []string
	// inUse keeps a pattern rule from making its own prerequisites.
	inUse bool
}

type makefile struct {
	Run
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
		case strings.HasPrefix(line, "\t") && len(current) > 0:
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
		for i := range old {
			if m.spend(len(old[i])) {
				old[i] += " " + value
			}
		}
		return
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
		middle, matches := stemOf(pattern, target)
		isCloser := r == nil || len(middle) < len(stem)
		if m.spend(len(target)) && matches && isCloser && !m.rules[pattern].inUse {
			r, stem = m.rules[pattern], middle
		}
	}
	if r == nil || m.visited[target] || m.isUpToDate(target, r) {
		return
	}
	m.visited[target] = true
	needed := strings.Fields(strings.ReplaceAll(m.expand(strings.Join(r.prerequisites, " ")), "%", stem))
	r.inUse = true
	for _, prerequisite := range needed {
		m.build(prerequisite)
	}
	r.inUse = false
	m.setAutomatic(target, stem, needed)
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

// setAutomatic sets the variables, such as $@, that describe the rule being run.
func (m *makefile) setAutomatic(target, stem string, prerequisites []string) {
	m.variables["@"] = []string{target}
	m.variables["@D"] = []string{path.Dir(target)}
	m.variables["*"] = []string{stem}
	m.variables["<"] = []string{cmp.Or(prerequisites...)}
	all := []string{strings.Join(prerequisites, " ")}
	m.variables["^"], m.variables["+"], m.variables["?"] = all, all, all
}

// isUpToDate recognises a file that is made only when it is missing, such as a
// downloaded tool.
func (m *makefile) isUpToDate(target string, r *rule) bool {
	if strings.TrimSpace(strings.Join(r.prerequisites, "")) != "" || !m.Exists(target) {
		return false
	}
	phony := m.rules[".PHONY"]
	return phony == nil || !slices.Contains(strings.Fields(m.expand(strings.Join(phony.prerequisites, " "))), target)
}
