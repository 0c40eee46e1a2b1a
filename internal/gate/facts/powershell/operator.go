package powershell

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/powershell/syntax"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// maxEdited bounds the text on which a pattern or a replacement is worked out.
const maxEdited = 1 << 12

func (sh *Shell) unary(operator string, operand *syntax.Node) value {
	v := sh.evaluate(operand)
	switch operator {
	case "-not":
		return sh.answerValue(-v.truth())
	case ",":
		return sh.listOf(v)
	case "-join":
		return sh.operate(operator, v, text(""))
	case "-split":
		return sh.operate(operator, v, text(`\s+`))
	case "++":
		sh.assign(operand, sh.unknown())
	case "-":
		if it, _ := v.sole(); it.kind == number {
			return single(item{kind: number, text: "-" + it.text})
		}
	}
	return sh.unknown()
}

func (sh *Shell) operate(operator string, left, right value) value {
	switch operator {
	case "+":
		return sh.combine(func(f []form) value { return sh.add(f[0], f[1]) }, left, right)
	case "-f":
		return sh.combine(func(f []form) value { return sh.format(sh.join(f[0], " "), f[1].items) }, left, right)
	case "-join":
		return sh.combine(func(f []form) value { return text(sh.join(f[0], sh.join(f[1], ""))) }, left, right)
	case "-replace", "-creplace", "-ireplace", "-split", "-csplit", "-isplit":
		sh.mayRun(right)
		return sh.each(left, func(it item) value { return sh.edit(operator, sh.textOf(it), right) })
	case "??":
		it, _ := left.sole()
		if part, _ := sh.session.Sole(it.text); sh.script && part.Variables != nil && part.Producers == nil {
			return right // As with ${NAME:-default} in a Bash script.
		}
		return sh.either(slices.DeleteFunc(slices.Clone(left), func(f form) bool { return f.truth() == no }), right)
	case "-as":
		to, _ := right.sole()
		return sh.cast(to.text, left)
	case "-and":
		return sh.answerValue(min(left.truth(), right.truth()))
	case "-or":
		return sh.answerValue(max(left.truth(), right.truth()))
	case "-match", "-imatch", "-cmatch":
		sh.set("matches", sh.derive(left))
	case "-contains":
		return sh.answerValue(compare("-in", right, left))
	}
	if len(left) == 1 && (left[0].isList || len(left[0].items) > 1) && operator != "*" && operator != ".." {
		return sh.concat(left, list()) // A comparison filters a list.
	}
	return sh.answerValue(compare(operator, left, right))
}

func (sh *Shell) add(left, right form) value {
	if len(left.items) != 1 || left.isList || left.items[0].kind == file {
		return list(slices.Concat(left.items, right.items)...)
	}
	switch it := left.items[0]; {
	case it.kind == null:
		return value{right}
	case it.kind == number, it.text == sh.plain && len(right.items) == 1 && right.items[0].kind == number:
		return sh.unknown()
	case it.kind == table:
		members := map[string]value{}
		for _, other := range slices.Concat(left.items, right.items) {
			if other.kind == table && sh.session.Spend(len(other.fields.values), 0) {
				maps.Copy(members, other.fields.values)
			}
		}
		return single(newObject(table, "", members))
	}
	return text(sh.join(left, "") + sh.join(right, " "))
}

// format fills the places such as {0} in a template.
func (sh *Shell) format(template string, args []item) value {
	if !shell.Known(template) {
		return sh.derive(text(template), list(args...))
	}
	var filled strings.Builder
	for template != "" && sh.session.Spend(0, itemBytes) {
		before, after, _ := strings.Cut(template, "{")
		place, rest, closed := strings.Cut(after, "}")
		filled.WriteString(before)
		if template = rest; !closed {
			break
		}
		digits := place[:len(place)-len(strings.TrimLeft(place, "0123456789"))]
		if i, err := strconv.Atoi(digits); err == nil && i < len(args) {
			filled.WriteString(sh.join(form{items: args[i : i+1]}, ""))
		} else {
			filled.WriteString(sh.flatten(sh.derive(list(args...))))
		}
	}
	return text(filled.String())
}

// edit applies -replace or -split to one text.
func (sh *Shell) edit(operator, subject string, operands value) value {
	const cost = 20
	_, isUnknown := sh.session.Sole(subject)
	if pattern := append(sh.texts(operands), "")[0]; sh.isOutput(subject) {
		if strings.HasSuffix(operator, "split") && pattern == "=" {
			return sh.nameAndValue(subject)
		} else if strings.HasSuffix(operator, "replace") && strings.HasPrefix(pattern, "=.") &&
			len(pattern) <= len("=.*$") && !strings.Contains(strings.TrimPrefix(sh.flatten(operands), pattern), "$") {
			return sh.elementAt(sh.nameAndValue(subject), 0)
		}
	}
	if len(operands) != 1 || len(operands[0].items) == 0 || isUnknown || len(subject) > maxEdited {
		return sh.rewritten(subject, operands)
	}
	source, with := operands[0].items[0].text, sh.join(form{items: operands[0].items[1:]}, "")
	if !strings.HasPrefix(operator, "-c") {
		source = "(?i)" + source
	}
	if len(source)+len(with) > maxEdited/16 || !shell.Known(source) || !sh.session.Spend(cost, 0) {
		return sh.rewritten(subject, operands)
	}
	pattern, err := regexp.Compile(source)
	if err != nil || operands[0].items[len(operands[0].items)-1].kind == block {
		return sh.rewritten(subject, operands)
	}
	if strings.HasSuffix(operator, "replace") {
		return text(pattern.ReplaceAllString(subject, with))
	}
	limit, err := strconv.Atoi(with)
	if err != nil || limit == 0 {
		limit = -1
	}
	return textList(pattern.Split(subject, limit))
}

// isOutput reports whether a text is the unknown output of a command.
func (sh *Shell) isOutput(subject string) bool {
	part, _ := sh.session.Sole(subject)
	return part.Producers != nil
}

// nameAndValue splits lines such as NAME=value. The names come from cut, so that the
// host knows that they show no value.
func (sh *Shell) nameAndValue(lines string) value {
	names := sh.flatten(sh.capture(text(lines), "cut", "-d", "=", "-f", "1"))
	return sh.concat(text(names), sh.derive(text(lines)), list())
}

// rewritten returns the unknown result of editing a text. It stays below the
// working folder if the text does, whatever the pattern looks like.
func (sh *Shell) rewritten(subject string, operands ...value) value {
	sources := []value{text(subject)}
	for _, operand := range operands {
		if !shell.Known(sh.flatten(operand)) {
			sources = append(sources, operand)
		}
	}
	return sh.derive(sources...)
}

func textList(texts []string) value {
	items := make([]item, len(texts))
	for i, content := range texts {
		items[i].text = content
	}
	return list(items...)
}
