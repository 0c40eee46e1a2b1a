package recipe

import (
	"cmp"
	"maps"
	"strings"
)

type justRecipe struct {
	parameters, dependencies, body []string
}

type justfile struct {
	Run
	variables map[string]string
	recipes   map[string]*justRecipe
	aliases   map[string]string
	first     string
	visited   map[string]bool
	steps     []Step
}

// Just returns the steps of a justfile's recipes, dependencies first.
func Just(text string, run Run) []Step {
	j := &justfile{Run: run, variables: map[string]string{}, recipes: map[string]*justRecipe{},
		aliases: map[string]string{}, visited: map[string]bool{}}
	j.parse(text)
	maps.Copy(j.variables, run.Variables)
	words := run.Words
	if len(words) == 0 {
		words = []string{j.first}
	}
	for len(words) > 0 {
		words = j.build(words[0], words[1:])
	}
	return j.steps
}

func (j *justfile) parse(text string) {
	var current *justRecipe
	for _, line := range lines(text) {
		words := justWords(line)
		name, value, isAssignment := strings.Cut(line, ":=")
		switch {
		case len(words) == 0:
		case line[0] == ' ' || line[0] == '\t':
			if current != nil {
				current.body = append(current.body, strings.TrimSpace(line))
			}
		case line[0] == '#' || line[0] == '[' || words[0] == "set":
		case strings.HasPrefix(line, "import") && len(words) == 2 && !j.visited[line]:
			j.visited[line] = true
			j.parse(j.Include(j.evaluate(words[1], j.variables)))
		case isAssignment && words[0] == "alias" && len(words) > 1:
			j.aliases[words[1]] = strings.TrimSpace(value)
		case isAssignment:
			j.variables[strings.TrimSpace(strings.TrimPrefix(name, "export "))] = j.evaluate(value, j.variables)
		default:
			current = j.declare(words)
		}
	}
}

func (j *justfile) declare(words []string) *justRecipe {
	r, name := &justRecipe{}, strings.TrimPrefix(words[0], "@")
	for i, word := range words {
		if word == ":" && i > 0 {
			r.parameters, r.dependencies = words[1:i], words[i+1:]
			j.recipes[name], j.first = r, cmp.Or(j.first, name)
			break
		}
	}
	return r
}

// justWords splits a line at spaces and colons outside quotes and parentheses.
func justWords(line string) (words []string) {
	start, depth, quote := 0, 0, byte(0)
	for i := 0; i <= len(line); i++ {
		switch {
		case i == len(line) || quote == 0 && depth == 0 && strings.IndexByte(" \t:#", line[i]) >= 0:
			if i > start {
				words = append(words, line[start:i])
			}
			if i < len(line) && line[i] == '#' {
				return append(words, "#")
			}
			if start = i + 1; i < len(line) && line[i] == ':' {
				words = append(words, ":")
			}
		case line[i] == quote:
			quote = 0
		case quote != 0:
		case strings.IndexByte("\"'`", line[i]) >= 0:
			quote = line[i]
		case line[i] == '(':
			depth++
		case line[i] == ')':
			depth--
		}
	}
	return words
}

// evaluate works out strings, variables and backticks joined by + and /.
func (j *justfile) evaluate(expression string, scope map[string]string) (value string) {
	for _, word := range justWords(expression) {
		known, isVariable := scope[word]
		function, args, _ := strings.Cut(strings.TrimSuffix(word, ")"), "(")
		switch {
		case !j.spend(len(value) + len(known)):
			return j.Unknown
		case word == "+" || word == "#":
		case word == "/":
			value += "/"
		case word[0] == '"' || word[0] == '\'':
			value += strings.Trim(word, word[:1])
		case word[0] == '`':
			value += strings.TrimSpace(j.Output(strings.Trim(word, "`")))
		case isVariable:
			value += known
		case strings.HasPrefix(function, "justfile_dir") || strings.HasPrefix(function, "invocation_dir"):
			value += j.Dir
		case function == "just_executable":
			value += "just"
		case strings.HasPrefix(function, "env"):
			name, fallback, _ := strings.Cut(args, ",")
			value += cmp.Or(strings.Trim(fallback, ` "'`), j.Environment(strings.Trim(name, `"'`)))
		default:
			return j.Unknown
		}
	}
	return value
}

// build adds a recipe's steps, and returns the words that it did not take.
func (j *justfile) build(name string, words []string) (rest []string) {
	name = cmp.Or(j.aliases[name], name)
	r := j.recipes[name]
	if r == nil || !j.spend(len(j.variables)*16) {
		return words
	}
	scope := maps.Clone(j.variables)
	for _, parameter := range r.parameters {
		key, fallback, _ := strings.Cut(strings.TrimLeft(parameter, "+*$"), "=")
		taken := min(1, len(words))
		if parameter[0] == '+' || parameter[0] == '*' {
			taken = len(words)
		}
		scope[key], words = cmp.Or(strings.Join(words[:taken], " "), j.evaluate(fallback, scope)), words[taken:]
		name += "\x00" + scope[key]
	}
	if j.visited[name] {
		return words
	}
	j.visited[name] = true
	for _, dependency := range r.dependencies {
		call := justWords(strings.TrimSuffix(strings.TrimPrefix(dependency, "("), ")"))
		for i := 1; i < len(call); i++ {
			call[i] = j.evaluate(call[i], scope)
		}
		if len(call) > 0 {
			j.build(call[0], call[1:])
		}
	}
	name, _, _ = strings.Cut(name, "\x00")
	for _, code := range r.commands() {
		j.steps = append(j.steps, Step{Target: name, Code: fill(code, func(expression string) string {
			return j.evaluate(expression, scope)
		})})
	}
	return words
}

// commands returns a recipe's lines, or one command that feeds them all to the
// interpreter that the first line names.
func (r *justRecipe) commands() (commands []string) {
	if len(r.body) > 0 && strings.HasPrefix(r.body[0], "#!") {
		return []string{r.body[0][2:] + " <<'END OF RECIPE'\n" + strings.Join(r.body[1:], "\n") + "\nEND OF RECIPE"}
	}
	for _, line := range r.body {
		commands = append(commands, withoutPrefixes(line))
	}
	return commands
}

// fill replaces each {{expression}} in text.
func fill(text string, evaluate func(string) string) string {
	var filled strings.Builder
	for {
		before, after, _ := strings.Cut(text, "{{")
		expression, rest, closed := strings.Cut(after, "}}")
		if !closed {
			return filled.String() + text
		}
		filled.WriteString(before + evaluate(strings.TrimSpace(expression)))
		text = rest
	}
}
