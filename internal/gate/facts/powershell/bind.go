package powershell

import (
	"slices"
	"strings"
)

// parameter is one parameter of a cmdlet or a function.
type parameter struct {
	// names are in lower case. The first is the one under which its value is kept.
	names                []string
	isSwitch, positional bool
}

// commonParameters are those that every cmdlet has.
const commonParameters = "whatif|wi! confirm|cf! verbose|vb! debug|db! erroraction|ea warningaction|wa " +
	"informationaction|infa progressaction|proga errorvariable|ev warningvariable|wv informationvariable|iv " +
	"outvariable|ov outbuffer|ob pipelinevariable|pv"

// parseParameters reads a list such as "<path|literalpath> filter recurse!", in
// which angle brackets mean positional, and ! a switch.
func parseParameters(list string) (parameters []parameter) {
	for word := range strings.FieldsSeq(list) {
		parameters = append(parameters, parameter{
			names:    strings.Split(strings.Trim(word, "<>!"), "|"),
			isSwitch: strings.HasSuffix(word, "!"), positional: word[0] == '<',
		})
	}
	return parameters
}

// binding holds a command's arguments by parameter.
type binding struct {
	values map[string]value
	// rest holds the arguments that no parameter took.
	rest []argument
}

func (b binding) hasStrayFlag() bool {
	return slices.ContainsFunc(b.rest, func(arg argument) bool { return arg.flag != "" })
}

// find returns the parameter that a flag names in full or, failing that, the only
// one whose name it starts.
func find(parameters []parameter, flag string) (parameter, bool) {
	name := strings.ToLower(flag[1:])
	var started []parameter
	for _, p := range parameters {
		if slices.Contains(p.names, name) {
			return p, true
		}
		if slices.ContainsFunc(p.names, func(full string) bool { return strings.HasPrefix(full, name) }) {
			started = append(started, p)
		}
	}
	if len(started) != 1 {
		return parameter{}, false
	}
	return started[0], true
}

// bind gives named arguments to their parameters, and then the others in order.
func bind(parameters []parameter, args []argument, withCommon bool) binding {
	b := binding{values: map[string]value{}}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		var p parameter
		var found bool
		if arg.flag != "" {
			if p, found = find(parameters, arg.flag); !found && withCommon {
				p, found = find(parseParameters(commonParameters), arg.flag)
			}
		}
		switch {
		case !found:
			b.rest = append(b.rest, arg)
		case arg.value != nil:
			b.values[p.names[0]] = arg.value
		case p.isSwitch:
			b.values[p.names[0]] = truthValue(true)
		case i+1 < len(args) && args[i+1].flag == "":
			i++
			b.values[p.names[0]] = args[i].value
		}
	}
	for _, p := range parameters {
		if _, given := b.values[p.names[0]]; given || !p.positional {
			continue
		}
		if i := slices.IndexFunc(b.rest, func(arg argument) bool { return arg.flag == "" }); i >= 0 {
			b.values[p.names[0]] = b.rest[i].value
			b.rest = slices.Delete(b.rest, i, i+1)
		}
	}
	return b
}
