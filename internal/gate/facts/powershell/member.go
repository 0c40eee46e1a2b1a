package powershell

import (
	"maps"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/powershell/syntax"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// property returns a property of each item. The name is in lower case.
func (sh *Shell) property(owner value, name string) value {
	if name == "count" || name == "length" {
		return sh.unknown()
	}
	return sh.each(owner, func(it item) value {
		if v := it.field(name); v != nil {
			return v
		}
		switch it.kind {
		case file:
			return sh.fileProperty(it.text, name)
		case process:
			if oneOf(name, "id processid name processname") {
				return single(it)
			}
			return sh.unknown()
		case environment:
			return sh.environmentProperty(it, name)
		case table:
			return sh.tableProperty(it, name)
		case class:
			return sh.staticProperty(it.text, name)
		case object:
			return sh.objectProperty(it, name)
		case nested:
			return sh.property(it.asValue(), name)
		}
		return sh.computed(it, name)
	})
}

// computed returns a property of something unknown. It may be a path anywhere.
func (sh *Shell) computed(it item, name string) value {
	if oneOf(name, "statuscode statusdescription linenumber id owningprocess processid exitcode") {
		return sh.unknown()
	}
	part := sh.session.Sources(it.text)
	namesPlace := strings.Contains(name, "path") || strings.Contains(name, "location") || name == "root"
	part.Spelling = "$(…)"
	part.Relative = oneOf(name, "name basename extension") ||
		sh.session.Relative(it.text) && (it.text != sh.plain || !namesPlace)
	if part.Relative && part.Variables == nil && part.Producers == nil {
		return sh.unknown()
	}
	return text(sh.session.NewUnknown(part))
}

func (sh *Shell) environmentProperty(it item, name string) value {
	switch name {
	case "name", "key", "keys":
		return sh.unknown()
	case "value", "values":
		return text(it.text)
	}
	return sh.get(envPrefix + name)
}

func (sh *Shell) tableProperty(it item, name string) value {
	switch name {
	case "keys", "key":
		return textList(slices.Sorted(maps.Keys(it.fields.values)))
	case "values", "value", "":
		return sh.anyField(it)
	}
	return sh.either(it.field(""), text(sh.session.Derive("$(…)")))
}

// anyField returns what a field could hold whose name is not known.
func (sh *Shell) anyField(it item) (all value) {
	if it.fields == nil {
		return sh.derive(single(it))
	}
	for _, name := range slices.Sorted(maps.Keys(it.fields.values)) {
		all = sh.either(all, it.field(name))
	}
	if all == nil {
		return sh.unknown()
	}
	return all
}

func (sh *Shell) objectProperty(it item, name string) value {
	switch owner := it.text + "." + name; owner {
	case "myinvocation.mycommand", "executioncontext.invokecommand":
		return single(item{kind: object, text: name})
	case "mycommand.path", "mycommand.definition", "mycommand.source", "myinvocation.scriptname":
		return sh.get(pathKey)
	}
	if it.text == "wmi" || it.text == registryKeyClass {
		return sh.computed(item{text: sh.plain}, name)
	}
	return sh.computed(item{text: sh.plain + sh.flatten(sh.anyField(it))}, name)
}

// methodArgs holds the arguments of a method.
type methodArgs []value

func (args methodArgs) at(i int) value {
	if i < 0 || i >= len(args) {
		return nil
	}
	return args[i]
}

func (sh *Shell) methodCall(node *syntax.Node) value {
	target := node.Children[0]
	owner, written := sh.evaluate(target), sh.evaluate(node.Children[1])
	args := methodArgs(sh.evaluateAll(node.Children[2:]))
	name, known := written.known()
	switch name = strings.ToLower(name); {
	case !known:
		sh.cannotSee("a method whose name is computed")
		return sh.unknown()
	case name == "where":
		return sh.where(owner, args.at(0), test{})
	case name == "foreach":
		c := &cmdlet{Shell: sh, invocation: invocation{input: owner}}
		c.values = map[string]value{"process": args.at(0)}
		return sh.collect(c.forEachObject)
	case oneOf(name, "add addrange append appendline push enqueue insert") && target.Kind == syntax.Variable:
		if len(args) != 2 || !sh.setField(owner, args[0], args[1]) {
			sh.assign(target, sh.concat(owner, args.at(len(args)-1), list()))
		}
		return nil
	}
	return sh.callMethod(owner, name, args)
}

func (sh *Shell) callMethod(owner value, name string, args methodArgs) value {
	if name == "toarray" || name == "getenumerator" || name == "clone" || name == "getnewclosure" {
		return owner
	}
	return sh.each(owner, func(it item) value {
		switch it.kind {
		case class:
			return sh.staticMethod(it.text, name, args)
		case block, code:
			if strings.HasPrefix(name, "invoke") {
				var call invocation
				for _, arg := range args {
					call.args = append(call.args, argument{value: arg})
				}
				return sh.collect(func() { sh.dispatch(it, call) })
			}
		case object:
			if result, ok := sh.objectMethod(it, name, args); ok {
				return result
			}
		case table:
			return sh.unknown()
		}
		if result, ok := sh.textMethod(it, name, args); ok {
			return result
		}
		return sh.anyMethod(it, name, args)
	})
}

// anyMethod follows a method by its name alone, as files and processes have them.
func (sh *Shell) anyMethod(it item, name string, args methodArgs) value {
	self := single(it)
	isFile := it.kind == file && driveOf(it.text) == "" || it.kind == textual
	switch {
	case name == "kill" || name == "terminate" || name == "closemainwindow":
		sh.kill(self)
	case isFile && name == "delete":
		sh.staticMethod("io.directory", name, append(methodArgs{self}, args...))
	case isFile && (name == "moveto" || name == "copyto" && it.kind == file):
		sh.staticMethod("io.file", strings.TrimSuffix(name, "to"), append(methodArgs{self}, args...))
	case it.kind == file && isFile && (strings.HasPrefix(name, "open") || strings.HasPrefix(name, "get")):
		return sh.staticMethod("io.file", name, append(methodArgs{self}, args...))
	default:
		sh.notUnderstood("", name)
	}
	return sh.derive(self, sh.mayRun(sh.concat(args...)))
}

// notUnderstood reports a method that is not known here, if its name says that it
// changes something or runs code.
func (sh *Shell) notUnderstood(owner, name string) {
	for verb := range strings.FieldsSeq("delete upload send exec shellexec run invoke begininvoke addscript " +
		"setvalue createsubkey uninstall install regwrite regdelete setaccesscontrol") {
		if strings.HasPrefix(name, verb) && name != "sendwait" {
			sh.cannotSee(strings.TrimPrefix(owner+"."+name, ".") + "()")
			return
		}
	}
}

// textMethod follows a method of strings, and reports whether it is one.
func (sh *Shell) textMethod(it item, name string, args methodArgs) (value, bool) {
	subject := it.text
	_, isUnknown := sh.session.Sole(subject)
	switch {
	case oneOf(name, "contains startswith endswith equals indexof lastindexof compareto gettype gethashcode"):
		return sh.unknown(), true
	case name == "tostring" && len(args) == 0, name == "readtoend", name == "getawaiter", name == "getresult":
		return text(subject), true
	case !oneOf(name, "trim trimstart trimend tolower toupper tolowerinvariant toupperinvariant "+
		"replace split substring"):
		return nil, false
	case name == "substring" && strings.ContainsAny(subject, "*?"):
		return text(sh.someName(subject)), true // The usual way to a path relative to a folder.
	case name == "split" && sh.flatten(args.at(0)) == "=" && sh.isOutput(subject):
		return sh.nameAndValue(subject), true
	case isUnknown && strings.HasPrefix(name, "trim"):
		return text(subject), true
	case isUnknown || name == "substring" || len(subject) > maxEdited:
		return sh.rewritten(subject, args...), true
	}
	return sh.strings(func(texts []string) value {
		if !shell.Known(texts[0]) || len(texts[1]) > maxEdited/16 {
			return sh.rewritten(subject, args...)
		}
		return editText(name, subject, texts[0], texts[1])
	}, args.at(0), args.at(1)), true
}

func editText(method, subject, first, second string) value {
	characters := first
	if characters == "" {
		characters = " \t\r\n"
	}
	switch method {
	case "trim":
		return text(strings.Trim(subject, characters+second))
	case "trimstart":
		return text(strings.TrimLeft(subject, characters+second))
	case "trimend":
		return text(strings.TrimRight(subject, characters+second))
	case "replace":
		return text(strings.ReplaceAll(subject, characters, second))
	case "split":
		return textList(shell.Split(subject, characters))
	case "tolower", "tolowerinvariant":
		return text(strings.ToLower(subject))
	}
	return text(strings.ToUpper(subject))
}
