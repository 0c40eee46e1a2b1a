package powershell

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/powershell/syntax"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// dataCmdlet knows the cmdlets that pass on, filter, convert and show objects.
func dataCmdlet(name string) behaviour {
	switch name {
	case "foreach-object":
		return behaviour{"<process|parallel|membername> begin end inputobject argumentlist|args throttlelimit asjob!",
			(*cmdlet).forEachObject}
	case "where-object":
		return behaviour{"<property|filterscript> <value> eq|ieq|ceq! like|ilike|clike! in! match! inputobject",
			(*cmdlet).whereObject}
	case "select-object", "sort-object", "format-table", "format-list", "format-wide", "get-unique", "out-host",
		"out-default", "out-gridview", "add-member":
		return behaviour{"<property> expandproperty excludeproperty first last skip skiplast index inputobject " +
			"unique! descending! autosize! wrap! hidetableheaders! groupby", (*cmdlet).selectObject}
	case "out-string", "join-string":
		return behaviour{"inputobject separator", func(c *cmdlet) { c.emit(text(c.flatten(c.orInput("inputobject")))) }}
	case "convertto-json":
		return behaviour{"<inputobject> depth compress!", func(c *cmdlet) {
			c.emit(text(c.json(c.orInput("inputobject"))))
		}}
	case "convertfrom-json", "convertfrom-csv", "convertfrom-stringdata", "convertto-csv", "convertto-html",
		"convertto-xml", "convertto-securestring", "convertfrom-securestring", "compare-object", "group-object",
		"get-random":
		return behaviour{"<inputobject> depth", func(c *cmdlet) {
			operands := c.concat(c.input, c.operands("inputobject"))
			c.withItem(c.element(), func() { c.mayRun(operands) })
			c.emit(c.derive(operands))
		}}
	case "write-output":
		return behaviour{"<inputobject> noenumerate!", func(c *cmdlet) { c.emit(c.operands("inputobject")) }}
	case "write-host", "write-error", "write-warning", "write-verbose", "write-debug", "write-information":
		return behaviour{"<object|message|messagedata> foregroundcolor backgroundcolor separator nonewline! category",
			func(c *cmdlet) { c.show(c.operands("object"), c.screen) }}
	case "measure-object", "measure-command", "get-date", "new-guid", "new-timespan", "get-member", "get-help", "help",
		"get-module", "get-alias", "get-job", "get-psdrive", "get-host", "get-culture", "get-executionpolicy",
		"get-service", "get-volume", "get-computerinfo", "get-nettcpconnection", "get-netipaddress", "get-netadapter",
		"test-netconnection", "test-connection", "resolve-dnsname", "test-json", "get-timezone", "get-winevent",
		"get-eventlog", "get-scheduledtask", "get-appxpackage", "get-error", "new-pesterconfiguration":
		return behaviour{"", func(c *cmdlet) {
			c.withItem(c.element(), func() { c.mayRun(c.operands("")) })
			c.emit(c.unknown())
		}}
	case "read-host", "get-credential", "get-clipboard", "receive-job":
		return behaviour{"", func(c *cmdlet) {
			c.emit(text(c.session.Derive("$("+c.name+")", "/", c.flatten(c.input))))
		}}
	case "out-null", "start-sleep", "set-strictmode", "set-psdebug", "clear-host", "write-progress", "wait-job",
		"stop-job", "remove-job", "wait-process", "remove-module", "export-modulemember", "stop-transcript",
		"remove-variable", "clear-variable", "remove-psdrive", "remove-pssession", "set-clipboard", "unregister-event",
		"set-psreadlineoption", "set-psreadlinekeyhandler", "update-typedata", "update-formatdata", "remove-alias",
		"clear-history":
		return behaviour{"", func(*cmdlet) {}}
	}
	return behaviour{}
}

// element returns any one of the objects that come down the pipeline.
func (c *cmdlet) element() value { return c.elementAt(c.concat(c.input, list()), anywhere) }

func (c *cmdlet) forEachObject() {
	input, body := c.orInput("inputobject"), c.values["process"]
	if name, ok := body.known(); ok {
		if name = strings.ToLower(name); oneOf(name, "delete kill terminate moveto copyto invoke") {
			c.callMethod(input, name, []value{c.values["argumentlist"]})
		}
		c.emit(c.property(input, name))
		return
	}
	for _, arg := range c.rest {
		body = c.concat(body, arg.value)
	}
	c.runInPlace(c.values["begin"])
	c.forEachItem(input, body)
	c.runInPlace(c.values["end"])
}

func (sh *Shell) runInPlace(blocks value) {
	for _, it := range blocks.items() {
		if it.kind == block || it.kind == code {
			sh.dispatch(it, invocation{inPlace: true})
		} else {
			sh.cannotSee(sh.session.Spell(it.text))
		}
	}
}

func (sh *Shell) forEachItem(input, blocks value) {
	sh.withItem(nil, func() { sh.forEach("_", input, func() { sh.runInPlace(blocks) }) })
}

// test is a condition of the form: this property matches one of these patterns.
type test struct {
	property string
	patterns []string
}

func (c *cmdlet) whereObject() {
	var simple test
	if property, ok := c.values["property"].known(); ok {
		if simple.property = strings.ToLower(property); c.has("eq") || c.has("like") || c.has("in") {
			simple.patterns = c.texts(c.values["value"])
		} else if c.has("match") {
			simple.patterns = regexpAsPatterns(c.flatten(c.values["value"]))
		}
	}
	c.emit(c.where(c.orInput("inputobject"), c.values["property"], simple))
}

// where returns the items that could pass a condition.
func (sh *Shell) where(input, condition value, simple test) value {
	source := strings.ToLower(sh.flatten(condition))
	if it, _ := condition.sole(); it.kind == block {
		sh.withItem(sh.elementAt(sh.concat(input, list()), anywhere), func() { sh.mayRun(condition) })
		if statements := it.script.Children; len(statements) == 1 {
			simple = sh.testIn(statements[0])
		}
	}
	return sh.each(input, func(it item) value {
		switch it.kind {
		case file:
			return sh.narrowFiles(it, simple)
		case process:
			return sh.narrowProcesses(it, simple, source)
		case environment:
			return sh.narrowEnvironment(it, simple)
		}
		return single(it)
	})
}

// testIn finds what a condition such as $_.Name -like '*.log' demands of an item.
func (sh *Shell) testIn(node *syntax.Node) (found test) {
	parts := node.Children
	if node.Kind == syntax.Group && len(parts) == 1 {
		return sh.testIn(parts[0])
	}
	if node.Kind != syntax.Binary {
		return test{}
	}
	last := len(parts) - 1
	switch operator := parts[last-1].Text; {
	case operator == "-and" || operator == "-or":
		left := parts[0]
		if last > 2 {
			left = &syntax.Node{Kind: syntax.Binary, Children: parts[:last-1]}
		}
		var a, b test
		sh.session.Nest(func() { a, b = sh.testIn(left), sh.testIn(parts[last]) })
		return joinTests(operator, a, b)
	case last > 2 || parts[0].Kind != syntax.Member || parts[0].Children[0].Text != "_":
		return test{}
	case parts[2].Kind == syntax.Pipeline || parts[2].Kind == syntax.Group:
	case oneOf(operator, "-eq -ieq -ceq -like -ilike -clike -in"):
		found.patterns = sh.texts(sh.evaluate(parts[2]))
	case oneOf(operator, "-match -imatch -cmatch"):
		found.patterns = regexpAsPatterns(sh.flatten(sh.evaluate(parts[2])))
	}
	found.property = strings.ToLower(parts[0].Children[1].Text)
	return found
}

func joinTests(operator string, a, b test) test {
	switch {
	case operator == "-and" && a.patterns != nil:
		return a
	case operator == "-and":
		return b
	case a.property == b.property && a.patterns != nil && b.patterns != nil:
		return test{a.property, slices.Concat(a.patterns, b.patterns)}
	}
	return test{}
}

// regexpAsPatterns returns wildcard patterns for a choice of plain words, or nil.
func regexpAsPatterns(source string) (patterns []string) {
	before, after := "", ""
	if start, end := strings.IndexByte(source, '('), strings.LastIndexByte(source, ')'); start >= 0 && end > start {
		before, source, after = source[:start], source[start+1:end], source[end+1:]
	}
	for word := range strings.SplitSeq(source, "|") {
		word = strings.TrimSuffix(strings.TrimPrefix("*"+before+word+after+"*", "*^"), "$*")
		word = strings.ReplaceAll(word, `\.`, ".")
		if strings.ContainsAny(word, `\()[]{}+?^$|`) || strings.Contains(strings.Trim(word, "*"), "*") {
			return nil
		}
		patterns = append(patterns, word)
	}
	return patterns
}

// narrowFiles turns a pattern for everything in a folder into one for some of it.
func (sh *Shell) narrowFiles(it item, by test) value {
	dir, leaf := path.Split(it.text)
	if leaf != "*" && leaf != "**" {
		return single(it)
	}
	if leaf == "**" {
		dir += "**/"
	}
	if by.patterns == nil || by.property != "name" && by.property != "extension" {
		return single(item{kind: file, text: dir + sh.someName(it.text)})
	}
	var narrowed []item
	for _, pattern := range by.patterns {
		if by.property == "extension" {
			pattern = "*" + strings.TrimPrefix(pattern, "*")
		}
		narrowed = append(narrowed, item{kind: file, text: dir + pattern})
	}
	return list(narrowed...)
}

func (c *cmdlet) selectObject() {
	input := c.orInput("inputobject")
	c.withItem(c.element(), func() {
		computed := c.mayRun(c.concat(c.values["property"], c.values["groupby"]))
		for _, arg := range c.rest {
			c.mayRun(arg.value)
		}
		if c.name != "sort-object" && !shell.Known(c.flatten(computed)) && c.out != nil {
			c.emit(computed)
		}
	})
	if c.has("first") || c.has("last") || c.has("skip") || c.has("skiplast") || c.has("index") {
		input = c.each(input, func(it item) value {
			if it.kind == file {
				return c.narrowFiles(it, test{})
			}
			return single(it)
		})
	}
	switch shown := c.word("property"); {
	case c.has("expandproperty"):
		input = c.property(input, c.word("expandproperty"))
	case c.name != "sort-object" && (shown == "name" || shown == "key") &&
		slices.ContainsFunc(input.items(), func(it item) bool { return it.kind == environment }):
		input = c.unknown()
	}
	c.emit(input.unwrapped())
}

// json returns a value in JSON, so that the host can read the body of a request.
func (sh *Shell) json(v value) (encoded string) {
	var parts []string
	for _, it := range v.items() {
		sh.session.Nest(func() { parts = append(parts, sh.itemJSON(it)) })
	}
	if encoded = strings.Join(parts, ","); len(parts) != 1 || v[0].isList {
		encoded = "[" + encoded + "]"
	}
	sh.session.Spend(0, len(encoded))
	return encoded
}

func (sh *Shell) itemJSON(it item) string {
	if it.kind == nested {
		return sh.json(it.asValue())
	}
	if it.kind != table {
		escapes := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
		return `"` + escapes.Replace(it.text) + `"`
	}
	var members []string
	for _, name := range slices.Sorted(maps.Keys(it.fields.values)) {
		members = append(members, sh.json(text(name))+":"+sh.json(it.field(name)))
	}
	return "{" + strings.Join(members, ",") + "}"
}
