package powershell

import (
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// environmentItem acts on a path of the Env: drive.
func (c *cmdlet) environmentItem(name string, act action) {
	switch {
	case act == adding && c.has("name") && name == "":
		c.setEnvironment(c.values["name"], c.values["value"])
	case act == adding:
		c.setEnvironment(text(name), c.values["value"])
	case act == deleting:
		c.setEnvironment(text(name), text(""))
	case name == "" || name == "." || strings.ContainsAny(name, "*?") || !shell.Known(name):
		all := c.wholeEnvironment()
		if it, ok := all.sole(); ok && strings.Trim(name, ".*") != "" && shell.Known(name) {
			all = c.narrowEnvironment(it, test{property: "name", patterns: []string{name}})
		}
		c.emit(all)
	default:
		c.emit(single(newObject(table, "", map[string]value{"name": text(name), "value": c.get(envPrefix + name)})))
	}
}

func (sh *Shell) setEnvironment(name, content value) {
	if known, ok := name.known(); ok && known != "" {
		sh.set(envPrefix+known, content)
	}
}

func (sh *Shell) wholeEnvironment() value {
	return single(item{kind: environment, text: sh.flatten(sh.capture(nil, "printenv"))})
}

// narrowEnvironment selects variables by their names, as grep does in Bash.
func (sh *Shell) narrowEnvironment(it item, by test) value {
	if by.patterns == nil || by.property != "name" && by.property != "key" {
		return single(it)
	}
	words := []string{"grep", "-i"}
	for _, pattern := range by.patterns {
		pattern = strings.TrimSuffix(strings.TrimPrefix("^"+pattern+"=", "^*"), "*=")
		words = append(words, "-e", strings.ReplaceAll(pattern, "*", ".*"))
	}
	return single(item{kind: environment, text: sh.flatten(sh.capture(single(it), words...))})
}

// environmentMethod follows a static method of System.Environment.
func (sh *Shell) environmentMethod(name string, args methodArgs) value {
	switch name {
	case "getenvironmentvariable":
		return sh.strings(func(texts []string) value {
			if !shell.Known(texts[0]) {
				return text(sh.session.Variable(shell.Everything))
			}
			return sh.get(envPrefix + texts[0])
		}, args.at(0))
	case "getenvironmentvariables":
		return sh.wholeEnvironment()
	case "expandenvironmentvariables":
		return text(sh.expandPercent(sh.flatten(args.at(0))))
	case "getfolderpath":
		return sh.specialFolder(strings.ToLower(sh.flatten(args.at(0))))
	case "setenvironmentvariable":
		if target := strings.ToLower(sh.flatten(args.at(2))); target == "" || target == "process" || target == "0" {
			sh.setEnvironment(args.at(0), args.at(1))
		} else {
			sh.quietly(nil, "setx", sh.flatten(args.at(0)), sh.flatten(args.at(1)))
		}
		return nil
	}
	return sh.unknown()
}

func (sh *Shell) specialFolder(name string) value {
	home := sh.given["HOME"]
	switch name {
	case "userprofile":
		return text(home)
	case "mydocuments", "personal":
		return text(home + "/Documents")
	case "desktop", "desktopdirectory":
		return text(home + "/Desktop")
	case "mypictures":
		return text(home + "/Pictures")
	case "applicationdata":
		return text(sh.given["APPDATA"])
	case "localapplicationdata":
		return text(sh.given["LOCALAPPDATA"])
	case "commonapplicationdata":
		return text(sh.given["PROGRAMDATA"])
	case "programfiles", "programfilesx86":
		return text(sh.given["PROGRAMFILES"])
	case "windows":
		return text(sh.given["WINDIR"])
	case "system":
		return text(sh.given["WINDIR"] + "/System32")
	}
	return text(home + "/" + sh.plain)
}
