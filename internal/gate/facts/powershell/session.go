package powershell

import (
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// sessionCmdlet knows the cmdlets that change the running shell or run code in it.
func sessionCmdlet(name string) behaviour {
	switch name {
	case "set-location", "push-location", "pop-location", "cd..", `cd\`:
		return behaviour{"<path> literalpath|pspath|lp passthru! stackname", (*cmdlet).setLocation}
	case "get-location":
		return behaviour{"", func(c *cmdlet) { c.emit(c.files(text("."))) }}
	case "set-variable", "new-variable":
		return behaviour{"<name> <value> scope option force!", (*cmdlet).setVariable}
	case "get-variable":
		return behaviour{"<name> valueonly! scope", (*cmdlet).getVariable}
	case "set-alias", "new-alias":
		return behaviour{"<name> <value> scope option force!", func(c *cmdlet) {
			c.aliases[c.word("name")] = c.flatten(c.values["value"])
		}}
	case "new-psdrive":
		return behaviour{"<name> <psprovider> <root> scope persist! credential", (*cmdlet).newDrive}
	case "get-command":
		return behaviour{"<name> commandtype module all!", func(c *cmdlet) {
			c.emit(c.each(c.values["name"], func(it item) value {
				return single(newObject(object, it.text, map[string]value{"source": single(it), "path": single(it)}))
			}))
		}}
	case "invoke-expression":
		return behaviour{"<command>", func(c *cmdlet) {
			for _, f := range c.orInput("command") {
				c.handOver(invocation{inPlace: true}, "eval", c.join(f, "\n"))
			}
		}}
	case "invoke-history":
		return behaviour{"", func(c *cmdlet) { c.cannotSee("an earlier command") }}
	case "import-module", "using module":
		return behaviour{"<name> force! global! scope prefix disablenamechecking! passthru!", (*cmdlet).importModule}
	case "set-executionpolicy":
		return behaviour{"<executionpolicy> <scope> force!", func(c *cmdlet) {
			if c.word("scope") != "process" {
				c.otherCmdlet(c.name, c.invocation)
			}
		}}
	case "add-type":
		return behaviour{"<typedefinition|memberdefinition> assemblyname|an path|literalpath name namespace language " +
			"referencedassemblies passthru!", (*cmdlet).addType}
	case "new-object":
		return behaviour{"<typename|comobject> <argumentlist|args> property", func(c *cmdlet) {
			var args methodArgs
			for _, it := range c.values["argumentlist"].items() {
				args = append(args, it.asValue())
			}
			if c.has("property") && strings.Contains(c.word("typename"), "object") {
				c.emit(c.values["property"])
			} else {
				c.emit(c.construct(className(c.word("typename")), args))
			}
		}}
	}
	return behaviour{}
}

// stopsOnError reports whether an error of the cmdlet ends the script.
func (c *cmdlet) stopsOnError() bool {
	action, given := c.values["erroraction"]
	if !given {
		action = c.variables["erroractionpreference"]
	}
	name, _ := action.known()
	return strings.EqualFold(name, "stop")
}

func (c *cmdlet) setLocation() {
	targets, stack := c.paths(c.subject()), c.variables[stackKey].orEmpty()[0].items
	switch {
	case len(c.rest) > 0 && len(targets) == 1 && strings.EqualFold(targets[0], "/d"):
		targets = c.paths(c.rest[0].value)
	case c.name == "pop-location" && len(stack) > 0:
		c.variables[dirKey], c.variables[stackKey] = stack[len(stack)-1].asValue(), list(stack[:len(stack)-1]...)
		return
	case c.name == "set-location" && len(c.args) == 0 && !c.piped:
		targets = []string{c.given["HOME"]}
	case strings.HasPrefix(c.name, "cd"):
		targets = []string{c.path(c.name[2:])}
	case slices.Equal(targets, []string{"-"}):
		targets = []string{c.session.Variable("OLDPWD")}
	}
	if c.name == "push-location" {
		left := newObject(nested, "", map[string]value{"": c.variables[dirKey]})
		c.variables[stackKey] = list(append(slices.Clip(stack), left)...)
	}
	var dirs value
	for _, target := range targets {
		for _, dir := range c.dirs() {
			entered := c.absolute(dir, target)
			dirs = c.either(dirs, single(item{kind: file, text: entered}))
			if !c.stopsOnError() && c.host.Look(dir, entered) == shell.Absent {
				dirs = c.either(dirs, single(item{kind: file, text: dir})) // The error does not end the line.
			}
		}
	}
	if dirs != nil {
		c.variables[dirKey] = dirs
	}
}

func (c *cmdlet) setVariable() {
	scope := ""
	if c.has("scope") {
		scope = "script:"
	}
	for _, name := range c.texts(c.values["name"]) {
		c.set(scope+name, c.orInput("value"))
	}
}

func (c *cmdlet) getVariable() {
	name, known := c.values["name"].known()
	v := c.get(name)
	if !known || strings.Contains(name, "*") {
		v = text(c.session.Derive("$(Get-Variable)"))
	}
	if !c.has("valueonly") {
		v = single(newObject(table, "", map[string]value{"value": v}))
	}
	c.emit(v)
}

func (c *cmdlet) newDrive() {
	root := c.flatten(c.values["root"])
	if c.word("psprovider") == registryDrive {
		root = "Registry::" + root
	}
	c.drives[c.word("name")] = c.absolute(c.dirs()[0], c.path(root))
}

// importModule follows a module that is named by its path. Installed ones are
// judged by their cmdlets' names.
func (c *cmdlet) importModule() {
	for _, name := range c.paths(c.values["name"]) {
		if root, ok := c.variables[rootKey].known(); ok && c.name == "using module" && strings.HasPrefix(name, ".") {
			name = root + "/" + name
		}
		switch extension := strings.ToLower(path.Ext(name)); {
		case extension == ".psd1":
			name = name[:len(name)-len(extension)] + ".psm1"
		case extension == ".psm1" || extension == ".ps1":
		case strings.Contains(name, "/") && shell.Known(path.Base(name)):
			name += "/" + path.Base(name) + ".psm1"
		default:
			continue
		}
		c.runScript(name, invocation{inPlace: true})
	}
}

// addType cannot read C#. It passes only code that names nothing by which it could
// reach files, programs or the network.
func (c *cmdlet) addType() {
	source := c.word("typedefinition")
	reaches := slices.ContainsFunc(strings.Fields("file. directory. fileinfo directoryinfo stream process. "+
		"processstartinfo http webclient socket registry reflection kernel32 shell32 advapi32 ntdll"),
		func(word string) bool { return strings.Contains(source, word) })
	if reaches || !shell.Known(source) {
		c.cannotSee("the C# code of Add-Type")
	}
}
