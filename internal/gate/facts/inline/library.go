package inline

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// maxOrigin bounds the chain of names that a value remembers.
const maxOrigin = 200

func moduleName(name string) string {
	return strings.TrimSuffix(strings.TrimPrefix(name, "node:"), "/promises")
}

// reference returns the value of a name that the program did not bind.
func (r *run) reference(origin string) value {
	skipped := 0
	switch origin {
	case "os.environ", "process.env", "Deno.env", "Bun.env", "ENV", "$ENV", "$_ENV", "ENVIRON":
		return value{kind: environment, origin: origin}
	case "Dir.pwd":
		return text(r.host.Variable("PWD"))
	case "__dirname", "__dir__", "import.meta.dirname", "import.meta.dir", "__DIR__", "FindBin.Bin":
		return text(path.Dir(r.ownFile()))
	case "__file__", "__filename", "__FILE__", "import.meta.url", "import.meta.filename", "import.meta.path":
		return text(r.ownFile())
	case "Dir.home":
		return text(r.host.Variable("HOME"))
	case "sys.argv", "process.argv", "$argv", "os.Args":
		if skipped = 1; origin == "process.argv" && r.File != "" {
			skipped = 2
		}
	case "ARGV", "$ARGV", "Deno.args":
	default:
		return value{origin: origin[max(0, len(origin)-maxOrigin):]}
	}
	args := value{kind: sequence, items: make([]value, skipped)}
	for _, arg := range r.Args {
		args.items = append(args.items, text(arg))
	}
	return args
}

// ownFile returns the path of the script, or a name in the working folder.
func (r *run) ownFile() string { return cmp.Or(r.File, r.host.Variable("PWD")+"/-") }

func (r *run) member(v value, name string) value {
	if field, ok := v.fields[name]; ok {
		return field
	}
	switch {
	case v.kind == environment && name == strings.ToUpper(name):
		return r.variable(text(name))
	case v.kind == pathLike && name == "parent":
		return r.convert(v, folderOf)
	case v.kind == pathLike && name == "parents":
		parents := value{kind: sequence}
		for range 6 {
			v = r.member(v, "parent")
			parents.items = append(parents.items, v)
		}
		return parents
	case name == "pathname" && len(v.texts) > 0:
		return v
	case r.Language == Ruby && v.kind == plain && isPassThrough(name):
		return value{texts: r.unknownFrom(v).texts, origin: cmp.Or(v.origin, "_") + "." + name}
	}
	return r.reference(cmp.Or(v.origin, "_") + "." + name)
}

func (r *run) variable(name value) value {
	return r.convert(name, func(name string) string {
		if !shell.Known(name) {
			name = shell.Everything
		}
		return r.host.Variable(name)
	})
}

// site is one call.
type site struct {
	// owner is the chain of names before the function's own.
	owner, function string
	receiver        value
	arguments
}

// from reports whether the function belongs to one of the modules or classes.
func (s site) from(owners ...string) bool {
	for owner := range strings.SplitSeq(s.owner, ".") {
		if slices.Contains(owners, owner) {
			return true
		}
	}
	return false
}

// call carries out a call, and returns its result.
func (r *reader) call(origin string, receiver value, args arguments) value {
	if f, ok := r.functions[origin]; ok {
		return r.invoke(f, &args)
	}
	if name, isMethod := strings.CutPrefix(origin, "self."); isMethod && r.functions[name] != nil {
		args.positional = append([]value{{}}, args.positional...)
		return r.invoke(r.functions[name], &args)
	}
	dot := strings.LastIndexByte(origin, '.')
	s := site{owner: origin[:max(dot, 0)], function: origin[dot+1:], receiver: receiver, arguments: args}
	if r.Language == Go {
		return r.goCall(s)
	}
	if r.Language == JavaScript {
		s.function = strings.TrimSuffix(s.function, "Sync")
	}
	if r.applyToEach(s) {
		return value{}
	}
	for _, try := range []func(site) (value, bool){r.methodCall, r.pathCall, r.fileCall, r.processCall, r.networkCall,
		r.languageCall} {
		if result, ok := try(s); ok {
			return result
		}
	}
	r.guessFile(s)
	return value{origin: origin, fields: receiver.fields}
}

// applyToEach handles map(f, items) and items.forEach(f) for a function that is
// passed by name.
func (r *reader) applyToEach(s site) bool {
	function, items := s.at(0).origin, s.at(1)
	switch {
	case s.function == "array_map":
		function = r.one(s.at(0))
	case s.function != "map" && s.function != "forEach":
		return false
	case s.receiver.kind == sequence:
		items = s.receiver
	}
	if function == "" || items.kind != sequence {
		return false
	}
	r.host.Nest(func() { r.call(function, value{}, arguments{positional: []value{r.element(items)}}) })
	return true
}

// isPassThrough reports whether a function's result shows its input.
func isPassThrough(function string) bool {
	const names = " str repr dict dumps dump stringify inspect pformat format items entries values " +
		"to_h to_a to_s to_json map filter sort sorted slice " +
		"substring substr split encode decode b64encode btoa from toString strip trim upper lower " +
		"replace join copy Dumper json_encode sprintf urlencode "
	return strings.Contains(names, " "+function+" ")
}

// methodCall handles the methods of environments, strings and lists.
func (r *reader) methodCall(s site) (value, bool) {
	switch v := s.receiver; {
	case v.kind == environment && (s.function == "get" || s.function == "fetch"):
		return r.variable(s.at(0)), true
	case v.kind == environment && (s.function == "toObject" || s.function == "each"):
		return r.unknownFrom(v), true
	case v.kind == openFile && slices.Contains([]string{"write", "writelines", "puts"}, s.function):
		r.write(v, s.all(), true)
		return value{}, true
	case v.kind == sequence && s.function == "slice" && len(s.positional) == 1:
		from, _ := strconv.Atoi(r.one(s.at(0)))
		return value{kind: sequence, items: v.items[min(from, len(v.items)):]}, true
	case v.kind == sequence && slices.Contains([]string{"filter", "sort", "select", "reverse"}, s.function):
		return v, true
	case v.kind != plain || len(v.texts) == 0:
	case s.function == "format":
		return r.format(v, append(s.positional, value{fields: s.named})[:max(len(s.positional), min(len(s.named), 1))],
			"{}"), true
	case s.function == "split" && len(v.texts) == 1 && (len(s.positional) == 0 || r.one(s.at(0)) == " "):
		return words(v.texts[0]), true
	case s.function == "join" && s.at(0).kind == sequence && len(s.at(0).items) > 0:
		joined := s.at(0).items[0]
		for _, item := range s.at(0).items[1:] {
			joined = r.combine(r.combine(joined, v, concatenate), item, concatenate)
		}
		return joined, true
	case slices.Contains([]string{"strip", "trim", "encode", "toString"}, s.function):
		return v, true
	}
	return value{}, false
}

func words(line string) value {
	list := value{kind: sequence}
	for word := range strings.FieldsSeq(line) {
		list.items = append(list.items, text(strings.Trim(word, `"'`)))
	}
	return list
}

// languageCall handles printing, evaluating and importing.
func (r *reader) languageCall(s site) (value, bool) {
	bare := s.owner == "" || s.from("builtins", "globalThis", "vm", "Kernel")
	switch f := s.function; {
	case bare && slices.Contains([]string{"eval", "exec", "Function", "instance_eval", "runInThisContext",
		"runInNewContext"}, f):
		for _, code := range r.possible(s.at(0)) {
			if shell.Known(code) {
				r.source(code)
			} else {
				r.host.Eval(code)
			}
		}
	case bare && f == "compile":
		return s.at(0), true
	case slices.Contains([]string{"require", "import", "__import__", "import_module"}, f):
		if strings.HasSuffix(r.one(s.at(0)), ".json") {
			r.touch(s.at(0), place.Read, false)
		}
		r.host.Import(r.one(s.at(0)))
		return r.reference(moduleName(r.one(s.at(0)))), true
	case f == "getattr" && shell.Known(r.one(s.at(1))):
		return r.member(s.at(0), r.one(s.at(1))), true
	case f == "getenv" && len(s.positional) == 0:
		return value{kind: environment}, true
	case f == "getenv":
		return r.variable(s.at(0)), true
	case s.from("console", "stdout", "stderr", "STDOUT", "logging", "pprint") ||
		bare && slices.Contains([]string{"print", "printf", "pprint", "puts", "p", "pp", "say", "echo", "print_r",
			"var_dump"}, f):
		r.host.Print(r.flatten(s.positional...))
	case bare && (f == "sorted" || f == "list"):
		if s.at(0).kind != environment {
			return s.at(0), true
		}
	case bare && (f == "str" || f == "String"):
		return text(s.at(0).texts...), true
	case f == "split" && s.from("shlex"):
		return words(r.one(s.at(0))), true
	case f == "dump" && s.at(1).kind == openFile:
		r.write(s.at(1), s.at(0), true)
	case (f == "stringify" || f == "dumps") && len(s.at(0).fields["query"].texts) > 0:
		return value{texts: r.unknownFrom(s.all()).texts, fields: s.at(0).fields}, true
	case isPassThrough(f):
		return r.unknownFrom(s.receiver, s.all()), true
	default:
		return value{}, false
	}
	return value{}, true
}

// pathCall handles the functions that compute paths.
func (r *reader) pathCall(s site) (value, bool) {
	v := s.at(0)
	if s.receiver.kind == pathLike {
		v = s.receiver
		s.positional = append([]value{v}, s.positional...)
	}
	ofPaths := v.kind == pathLike || s.from("path", "Path", "File", "Dir", "os", "glob", "fs", "process", "Deno")
	below := func(pattern string) value {
		return value{kind: sequence, items: []value{r.convert(v, func(dir string) string { return dir + pattern })}}
	}
	switch f := s.function; {
	case f == "Path" || f == "PurePath" || f == "Pathname":
		v = r.joinAll(s.positional, joinPaths)
	case f == "fileURLToPath":
		return v, true
	case f == "URL" && r.File != "" && r.one(s.at(1)) == r.File:
		return r.combine(text(path.Dir(r.File)), v, joinPaths), true
	case f == "home" || f == "homedir":
		v = text(r.host.Variable("HOME"))
	case f == "gettempdir" || f == "tmpdir":
		return text(r.host.Variable("TMPDIR")), true
	case slices.Contains([]string{"mkdtemp", "mktmpdir", "TemporaryDirectory"}, f) &&
		(s.from("tempfile", "Dir") || len(s.positional) == 0):
		return text(r.host.Variable("TMPDIR") + "/tmpXXXXXX"), true
	case f == "NamedTemporaryFile" || f == "mkstemp":
		file := text(r.host.Variable("TMPDIR") + "/tmpXXXXXX")
		return value{kind: sequence, items: []value{{}, file}, fields: map[string]value{"name": file}}, true
	case !ofPaths && f != "glob":
		return value{}, false
	case f == "cwd" || f == "getcwd":
		v = text(r.host.Variable("PWD"))
	case f == "join" && r.Language != Python:
		return r.joinAll(s.positional, func(a, b string) string { return a + "/" + b }), true
	case f == "join" || f == "joinpath" || f == "resolve":
		return r.joinAll(s.positional, joinPaths), true
	case slices.Contains([]string{"expanduser", "expand_path", "expandvars", "abspath", "realpath", "normpath",
		"absolute", "mkdtemp"}, f):
		return r.convert(v, r.expandHome), true
	case f == "dirname":
		return r.convert(v, folderOf), true
	case f == "with_suffix" || f == "with_name":
		return r.convert(v, func(file string) string { return path.Dir(file) + "/" + r.Unknown }), true
	case f == "glob" && r.Language == Python && s.receiver.kind != pathLike && s.owner != "" && !s.from("glob"):
		return value{kind: sequence, items: []value{text(r.Unknown + "/" + r.one(v))}}, true
	case (f == "glob" || f == "iglob") && s.receiver.kind != pathLike:
		return value{kind: sequence, items: []value{v}}, true
	case f == "glob":
		return below("/" + r.one(s.at(1))), true
	case f == "rglob":
		return below("/**/" + r.one(s.at(1))), true
	case f == "iterdir" || f == "scandir":
		return below("/*"), true
	case f == "listdir" || f == "readdir":
		return value{kind: sequence, items: []value{text("*" + r.Unknown)}}, true
	case f == "walk":
		return below("/**/" + r.Unknown), true
	default:
		return value{}, false
	}
	if r.Language == Python || r.Language == Ruby {
		v.kind = pathLike
	}
	return v, true
}

// folderOf returns the folder that holds a file. That of an unknown name is as
// unknown, and does not lead above the folder to which it is joined.
func folderOf(file string) string {
	if shell.StartsUnknown(file) && !strings.Contains(file, "/") {
		return file
	}
	return file + "/.."
}

func (r *run) joinAll(parts []value, join func(a, b string) string) value {
	if len(parts) == 0 {
		return text(".")
	}
	joined := value{kind: parts[0].kind, texts: r.possible(parts[0])}
	for _, part := range parts[1:] {
		joined = r.combine(joined, part, join)
	}
	return joined
}

func (r *run) expandHome(name string) string {
	for _, home := range [...]string{"~", "$HOME"} {
		if name == home || strings.HasPrefix(name, home+"/") {
			return r.host.Variable("HOME") + name[len(home):]
		}
	}
	return name
}
