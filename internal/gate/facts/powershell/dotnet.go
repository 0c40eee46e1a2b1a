package powershell

import (
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// lastName returns a class's name without its namespace, which scripts may leave out.
func lastName(class string) string { return class[strings.LastIndexByte(class, '.')+1:] }

const registryKeyClass = "registrykey"

func (sh *Shell) staticProperty(owner, name string) value {
	switch class := lastName(owner); {
	case class == "environment" && name == "currentdirectory":
		return sh.variables[dirKey]
	case class == "environment" && name == "newline":
		return text("\n")
	case class == "string" && name == "empty":
		return text("")
	case class == "path" && strings.HasSuffix(name, "directoryseparatorchar"):
		return text("/")
	case class == "registry":
		return single(item{kind: object, text: registryKeyClass})
	case class == "encoding":
		return single(item{kind: object, text: class})
	case oneOf(class, "environmentvariabletarget environment+specialfolder httpmethod webrequestmethod"),
		oneOf(class, "filemode fileaccess"):
		return text(name)
	}
	return sh.unknown()
}

// staticMethod follows [owner]::name(args).
func (sh *Shell) staticMethod(owner, name string, args methodArgs) value {
	if name == "new" {
		return sh.construct(owner, args)
	}
	switch class := lastName(owner); class + "." + name {
	case "scriptblock.create":
		return sh.asCode(args.at(0))
	case "convert.frombase64string", "convert.fromhexstring":
		return sh.capture(args.at(0).orEmpty(), "base64", "-d")
	case "process.start":
		sh.startFrom(args)
		return sh.unknown()
	case "process.getprocessesbyname":
		return single(item{kind: process, text: sh.flatten(args.at(0))})
	case "console.write", "console.writeline":
		sh.show(sh.concat(args...), sh.screen)
		return nil
	case "string.join":
		return sh.operate("-join", sh.concat(args[min(1, len(args)):]...), args.at(0))
	case "string.concat":
		return sh.operate("-join", sh.concat(args...), text(""))
	case "string.format":
		return sh.operate("-f", args.at(0), sh.concat(args[min(1, len(args)):]...))
	case "string.isnullorempty", "string.isnullorwhitespace":
		return sh.answerValue(-args.at(0).truth())
	case "registry.setvalue":
		sh.quietly(nil, "reg", "add", sh.flatten(args.at(0)))
		return nil
	case "webrequest.create", "httpwebrequest.create", "webrequest.createhttp":
		sh.send(webCall{url: args.at(0)})
		return sh.construct(webRequest, args)
	case "assembly.load", "assembly.loadfile", "assembly.loadfrom", "activator.createinstance", "powershell.create":
		sh.cannotSee("[" + owner + "]::" + name)
		return sh.unknown()
	case "zipfile.createfromdirectory":
		sh.onPair(args.at(1), args.at(0), "zip", "-r")
		return nil
	case "zipfile.extracttodirectory":
		sh.onPair(args.at(1), args.at(0), "unzip", "-d")
		return nil
	case "protecteddata.unprotect":
		sh.quietly(nil, Wrapper, "unprotect-data")
	}
	switch lastName(owner) {
	case "file", "directory", "filesystem":
		return sh.fileMethod(lastName(owner), name, args)
	case "path":
		return sh.pathMethod(name, args)
	case "environment":
		return sh.environmentMethod(name, args)
	case "math", "guid", "datetime", "timespan", "version", "int":
		return sh.unknown()
	case "regex":
		sh.mayRun(sh.concat(args...))
		return sh.rewritten(sh.flatten(args.at(0)))
	}
	sh.notUnderstood("["+owner+"]", name)
	return sh.derive(append(args, sh.mayRun(sh.concat(args...)))...)
}

// onPair follows a program for each pair of paths that two values could be.
func (sh *Shell) onPair(first, second value, words ...string) {
	for _, a := range sh.paths(first) {
		for _, b := range sh.paths(second) {
			sh.quietly(nil, append(words[:len(words):len(words)], a, b)...)
		}
	}
}

// fileMethod follows the methods of File, Directory and their counterparts in
// Visual Basic and Windows Script Host.
func (sh *Shell) fileMethod(class, name string, args methodArgs) value {
	names := sh.paths(args.at(0))
	on := func(words ...string) value {
		if len(names) == 0 {
			return nil
		}
		return sh.capture(nil, operandsAfter(words, names)...)
	}
	starts := func(verb string) bool { return strings.HasPrefix(name, verb) }
	switch mode := strings.ToLower(sh.flatten(args.at(1)) + sh.flatten(args.at(2))); {
	case name == "deletefile" || name == "delete" &&
		(class == "file" || len(args.at(1).items()) == 0 || args[1].truth() == no):
		on("rm")
	case starts("delete"):
		on("rm", "-r")
	case starts("move") || starts("rename") || name == "replace":
		sh.onPair(args.at(0), args.at(1), "mv")
	case starts("copy"):
		sh.onPair(args.at(0), args.at(1), "cp", "-r")
	case name == "createdirectory" || name == "createfolder":
		on("mkdir", "-p")
		return sh.files(args.at(0))
	case starts("read") || name == "openread" || name == "opentext",
		name == "open" && strings.HasSuffix(mode, "read"):
		return sh.operate("-join", on("cat"), text("\n"))
	case starts("write") || starts("append"):
		sh.writeFiles(names, args.at(1), starts("append"))
	case starts("create") || starts("open"):
		sh.writeFiles(names, sh.unknown(), name == "open")
		return sh.unknown()
	case name == "setcurrentdirectory":
	case starts("set") || starts("encrypt"):
		on("touch")
	case name == "getcurrentdirectory":
		return sh.variables[dirKey]
	case name == "getparent":
		return sh.property(sh.files(args.at(0)), "parent")
	case starts("enumerate") || oneOf(name, "getfiles getdirectories getfilesystementries"):
		pattern := args.at(1)
		if pattern == nil {
			pattern = text("*")
		}
		if len(args) > 2 {
			return sh.files(sh.joinAll(args[0], text("**"), pattern))
		}
		return sh.files(sh.joinAll(args.at(0), pattern))
	default:
		return sh.unknown()
	}
	return nil
}

func (sh *Shell) pathMethod(name string, args methodArgs) value {
	switch name {
	case "gettemppath":
		return text(sh.given["TEMP"] + "/")
	case "gettempfilename":
		return sh.capture(nil, "mktemp")
	case "getfullpath":
		return sh.property(sh.files(args.at(0)), "fullname")
	case "combine", "join":
		return sh.strings(func(parts []string) (joined value) {
			whole := ""
			for _, part := range parts {
				part = sh.path(part)
				if name == "combine" && (strings.HasPrefix(part, "/") || strings.Index(part, ":") == 1) {
					whole = ""
				}
				whole = joinPaths(whole, part)
			}
			return text(whole)
		}, args...)
	case "getdirectoryname":
		return sh.each(args.at(0), func(it item) value { return sh.fileProperty(it.text, "directoryname") })
	case "getfilename":
		return sh.each(args.at(0), func(it item) value { return text(sh.leafOf(it.text)) })
	case "getfilenamewithoutextension":
		return sh.each(args.at(0), func(it item) value { return sh.fileProperty(it.text, "basename") })
	case "changeextension":
		return sh.each(args.at(0), func(it item) value {
			return text(joinPaths(parentOf(it.text), sh.someName(it.text)))
		})
	case "getpathroot":
		return text("/")
	}
	return sh.unknown()
}

// construct returns a new object, which keeps its arguments as fields 0, 1 and so on.
func (sh *Shell) construct(class string, args methodArgs) value {
	switch name := lastName(class); name {
	case "fileinfo", "directoryinfo":
		return sh.files(args.at(0))
	case "list", "arraylist", "hashset", "queue", "stack", "stringbuilder":
		return list()
	case "hashtable", "dictionary", "psobject", "ordereddictionary":
		return single(newObject(table, "", map[string]value{}))
	case "uri", "stringcontent":
		return args.at(0)
	case "streamreader":
		if it, _ := args.at(0).sole(); it.kind == file || shell.Known(it.text) {
			return sh.fileMethod("file", "readalltext", args)
		}
		return sh.derive(args.at(0))
	case "streamwriter", "filestream":
		sh.fileMethod("file", "open", args)
	case "webclient":
		class = webClient
	case "httpclient":
		class = httpClient
	}
	members := map[string]value{}
	for i, arg := range args {
		members[strconv.Itoa(i)] = arg
	}
	sh.mayRun(sh.concat(args...))
	return single(newObject(object, class, members))
}

// startFrom follows Process.Start, which takes a program or a ProcessStartInfo.
func (sh *Shell) startFrom(args methodArgs) {
	program, line := args.at(0), args.at(1)
	if info, _ := program.sole(); info.kind == object {
		program, line = sh.either(info.field("filename"), info.field("0")), sh.either(
			info.field("arguments"),
			info.field("1"),
		)
	}
	if len(sh.texts(program)) == 0 {
		sh.cannotSee("the program of a Process")
	}
	for _, name := range sh.texts(program) {
		for _, f := range line.orEmpty() {
			sh.startLine(nil, name, sh.join(f, " "))
		}
	}
}

// objectMethod follows a method of an object whose class is known, and reports
// whether it could.
func (sh *Shell) objectMethod(it item, name string, args methodArgs) (value, bool) {
	switch class := lastName(it.text); {
	case it.text == webClient || it.text == httpClient:
		return sh.webMethod(name, args)
	case class == "filesystemobject":
		return sh.fileMethod("filesystem", name, args), true
	case strings.HasSuffix(class, "encoding"):
		return sh.derive(args...), true
	case class == "process" && name == "start":
		sh.startFrom(methodArgs{it.field("startinfo")})
	case it.text == "wscript.shell" && (name == "run" || name == "exec"):
		sh.startLine(nil, "cmd", "/c "+sh.flatten(args.at(0)))
	case class == "smtpclient" && strings.HasPrefix(name, "send"):
		sh.quietly(nil, Wrapper, "send-mailmessage")
	case class == "streamwriter" && strings.HasPrefix(name, "write"):
		sh.writeFiles(sh.paths(it.field("0")), args.at(0), true)
	case class == "invokecommand" && oneOf(name, "invokescript newscriptblock expandstring"):
		sh.callAny(sh.asCode(args.at(0)), invocation{})
	case class == "pscmdlet" && name == "shouldprocess":
		return sh.answerValue(min(unsure, -sh.variables[whatIfKey].truth())), true
	case class == registryKeyClass && name == "opensubkey":
		return single(it), true
	case class == "wmi" && !strings.HasPrefix(name, "get") && name != "tostring":
		sh.cannotSee("the WMI method " + name)
	case name == "save" && len(args) > 0:
		sh.writeFiles(sh.paths(args[0]), sh.unknown(), false)
	default:
		return nil, false
	}
	return sh.unknown(), true
}
