package powershell

import (
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/winargs"
)

// processCmdlet knows the cmdlets that start and stop programs, here or elsewhere.
func processCmdlet(name string) behaviour {
	switch name {
	case "start-process":
		return behaviour{"<filepath|path|pspath> <argumentlist|args> credential workingdirectory verb windowstyle " +
			"redirectstandardoutput|rso redirectstandarderror|rse redirectstandardinput|rsi environment " +
			"nonewwindow|nnw! passthru! wait! loaduserprofile! usenewenvironment!", (*cmdlet).startProcess}
	case "invoke-item":
		return behaviour{"<filepath|path|literalpath>", (*cmdlet).startProcess}
	case "get-process":
		return behaviour{"<name|processname> id|pid includeusername!", func(c *cmdlet) { c.emit(c.processes()) }}
	case "stop-process":
		return behaviour{"name|processname <id|inputobject> force! passthru!", func(c *cmdlet) {
			if c.has("name") && !c.whatIf() {
				c.kill(c.processes())
			} else if !c.whatIf() {
				c.kill(c.orInput("id"))
			}
		}}
	case "get-ciminstance", "get-wmiobject":
		return behaviour{"<classname|class> filter query namespace property", (*cmdlet).getInstance}
	case "invoke-cimmethod", "invoke-wmimethod", "remove-ciminstance", "remove-wmiobject":
		return behaviour{"methodname|name", (*cmdlet).changeInstance}
	case "invoke-command", "start-job", "start-threadjob":
		return behaviour{"<scriptblock|command> computername|cn|hostname|session|vmname|containerid|connectionuri " +
			"filepath argumentlist|args credential username name workingdirectory initializationscript asjob!",
			(*cmdlet).invokeCommand}
	case "enter-pssession":
		return behaviour{"<computername|cn|hostname|session|vmname>", func(c *cmdlet) {
			c.run(nil, "ssh", c.flatten(c.values["computername"]))
		}}
	case "new-pssession":
		return behaviour{"<computername|cn|hostname|vmname>", func(c *cmdlet) { c.emit(c.values["computername"]) }}
	case "invoke-sqlcmd":
		return behaviour{"<query> serverinstance|connectionstring database inputfile", (*cmdlet).invokeSQL}
	}
	return behaviour{}
}

func (c *cmdlet) startProcess() {
	if c.whatIf() {
		return
	}
	var prefix []string
	if strings.HasPrefix(c.word("verb"), "runas") || c.has("credential") {
		prefix = []string{"sudo"}
	}
	outer := c.variables[dirKey]
	if dirs := c.files(c.values["workingdirectory"]); len(dirs.items()) > 0 {
		c.variables[dirKey] = dirs
	}
	for _, program := range c.texts(c.orInput("filepath")) {
		for _, f := range c.values["argumentlist"].orEmpty() {
			c.startLine(prefix, program, c.join(f, " "))
		}
	}
	c.variables[dirKey] = outer
	c.write(c.concat(c.values["redirectstandardoutput"], c.values["redirectstandarderror"]), c.unknown(), false)
	c.emit(c.unknown())
}

// startLine follows a program that is given its arguments as one line.
func (sh *Shell) startLine(prefix []string, program, line string) {
	if strings.Contains(program, "://") {
		return // An address opens in the browser.
	}
	words := slices.Concat(prefix, []string{sh.path(program)}, winargs.Split(line))
	if name := strings.ToLower(sh.leafOf(program)); name == "cmd" || name == "cmd.exe" {
		// cmd reads the line itself, so the quotes in it must stay.
		flag, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		words = append(slices.Clip(prefix), "cmd", flag, rest)
	}
	sh.quietly(text(""), words...)
}

// processes returns what Get-Process finds.
func (c *cmdlet) processes() value {
	if c.has("id") && c.name == "get-process" {
		return c.unknown()
	}
	names := c.values["name"]
	if names == nil {
		names = text("*")
	}
	return c.each(names, func(it item) value { return single(item{kind: process, text: it.text}) })
}

func (sh *Shell) kill(processes value) {
	for _, it := range processes.items() {
		if name := strings.TrimSuffix(strings.ToLower(strings.Trim(it.text, "*%")), ".exe"); it.kind == process {
			sh.quietly(nil, "pkill", name)
		} else if it.text != "" {
			sh.quietly(nil, "kill", it.text)
		}
	}
}

// narrowProcesses returns the processes that pass a condition. One that looks at
// what a process runs, or at its number, picks out particular ones.
func (sh *Shell) narrowProcesses(it item, by test, condition string) value {
	if (by.property == "name" || by.property == "processname") && by.patterns != nil && !picksOut(condition) {
		return sh.each(textList(by.patterns), func(name item) value {
			return single(item{kind: process, text: name.text})
		})
	}
	if picksOut(condition) {
		return sh.unknown()
	}
	return single(it)
}

func picksOut(condition string) bool {
	for choice := range strings.SplitSeq(condition, " -or ") {
		words := strings.FieldsFunc(choice, func(r rune) bool { return r < 'a' || r > 'z' })
		if !slices.ContainsFunc(words, func(word string) bool {
			return oneOf(word, "commandline path executablepath mainwindowtitle") ||
				oneOf(word, "id processid parentprocessid") && !slices.Contains(words, "ne")
		}) {
			return false
		}
	}
	return true
}

func (c *cmdlet) getInstance() {
	filter := c.word("filter") + c.word("query")
	if !strings.Contains(c.word("classname")+filter+" ", "win32_process ") && c.word("classname") != "win32_process" {
		c.emit(single(item{kind: object, text: "wmi"}))
		return
	}
	by := test{property: "name"}
	if quoted := shell.Split(filter, `'"`); len(quoted) > 1 {
		by.patterns = quoted[1:2]
	}
	c.emit(c.narrowProcesses(item{kind: process, text: "*"}, by, filter))
}

func (c *cmdlet) changeInstance() {
	switch it, _ := c.input.unwrapped().sole(); {
	case c.whatIf():
	case c.piped && it.kind != object && (c.word("methodname") == "terminate" || strings.HasPrefix(c.name, "remove")):
		c.kill(c.input)
	case strings.HasPrefix(c.name, "remove"):
		c.otherCmdlet(c.name, c.invocation)
	case !strings.HasPrefix(c.word("methodname"), "get"):
		c.cannotSee("the WMI method " + c.word("methodname"))
	}
}

func (c *cmdlet) invokeCommand() {
	hosts, body := c.values["computername"], c.values["scriptblock"]
	if it, _ := body.sole(); it.kind != block && len(c.rest) > 0 && hosts == nil {
		hosts, body = body, c.rest[0].value
	}
	if hosts != nil {
		for _, host := range c.texts(hosts) {
			quoted := "'" + strings.ReplaceAll(c.flatten(body), "'", `'\''`) + "'"
			c.run(nil, "ssh", host, "pwsh", "-c", quoted)
		}
		return
	}
	call := invocation{input: c.input, piped: c.piped}
	for _, it := range c.values["argumentlist"].items() {
		call.args = append(call.args, argument{value: it.asValue()})
	}
	outer := c.variables[dirKey]
	c.mayRun(c.values["initializationscript"])
	c.callAny(c.concat(body, c.values["filepath"]), call)
	if c.name != "invoke-command" {
		c.variables[dirKey] = outer
	}
}

func (c *cmdlet) invokeSQL() {
	words := []string{"sqlcmd"}
	for _, pair := range [...][2]string{{"serverinstance", "-S"}, {"database", "-d"}, {"query", "-Q"},
		{"inputfile", "-i"}} {
		if c.has(pair[0]) {
			words = append(words, pair[1], c.flatten(c.values[pair[0]]))
		}
	}
	c.run(nil, words...)
}
