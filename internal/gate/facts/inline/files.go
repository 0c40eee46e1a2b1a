package inline

import (
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/place"
)

func (r *run) touch(v value, access place.Access, recursive bool) {
	for _, item := range r.spread(v) {
		for _, name := range r.possible(item) {
			r.host.Touch(r.expandHome(name), access, recursive)
		}
	}
}

func (r *run) write(file, content value, added bool) {
	for _, name := range r.possible(file) {
		r.host.Write(r.expandHome(name), r.flatten(content), added)
	}
}

// fileCall handles the functions that act on files.
func (r *reader) fileCall(s site) (value, bool) {
	if s.receiver.kind == pathLike ||
		r.Language == Python && s.owner != "os" &&
			slices.Contains([]string{"unlink", "write_text", "write_bytes"}, s.function) {
		s.positional = append([]value{s.receiver}, s.positional...)
	}
	file := s.at(0, "file", "path", "src")
	ofFiles := s.receiver.kind == pathLike ||
		s.from("os", "shutil", "fs", "fs-extra", "File", "FileUtils", "IO", "Dir", "Deno", "Bun") ||
		s.owner == "" && r.Language != Python
	recursive := r.one(s.at(-1, "recursive")) != "false" && (s.at(1).fields != nil || len(s.named) > 0)
	is := func(functions ...string) bool { return slices.Contains(functions, s.function) }
	switch {
	case is("open", "fopen") && (ofFiles || s.owner == "" || s.from("io", "codecs", "gzip", "builtins")):
		return r.open(s), true
	case is("rmtree", "rm_rf", "rm_r", "remove_tree", "remove_dir", "remove_entry", "rimraf", "emptyDir"):
		r.touch(file, place.Delete, true)
	case is("unlink"), ofFiles && is("remove", "rm", "rm_f", "delete"), ofFiles && is("rmdir") && recursive:
		r.touch(file, place.Delete, recursive || s.from("fs-extra"))
		if r.Language == Perl || r.Language == Ruby {
			r.touch(value{kind: sequence, items: s.positional[min(1, len(s.positional)):]}, place.Delete, false)
		}
	case is("readFile", "readTextFile", "createReadStream", "read_text", "read_bytes", "load_file", "dotenv_values",
		"file_get_contents", "readfile", "slurp"),
		ofFiles && is("read", "readlines", "foreach", "file"):
		r.read(s, file)
	case is("writeFile", "writeTextFile", "appendFile", "outputFile", "write_text", "write_bytes", "file_put_contents"),
		ofFiles && is("write"):
		r.write(file, s.at(1), is("appendFile"))
	case is("createWriteStream"), ofFiles && is("truncate"):
		r.touch(file, place.Write, false)
	case ofFiles && is("mkdir", "makedirs", "mkdir_p", "touch", "chmod", "chown", "symlink_to"):
		if s.function == "chmod" && r.Language != Python && r.Language != JavaScript && r.Language != PHP {
			file = s.at(1)
		}
		r.write(file, value{}, true)
	case ofFiles && is("rename", "replace", "move", "mv"):
		r.touch(file, place.Move, true)
		r.touch(s.at(1, "dst"), place.Write, false)
	case ofFiles && is("copy", "copy2", "copyfile", "copyFile", "copytree", "cp", "cp_r"):
		r.touch(file, place.Read, true)
		r.touch(s.at(1, "dst"), place.Write, false)
	case ofFiles && is("symlink", "link"):
		r.touch(s.at(1), place.Write, false)
	case ofFiles && is("chdir"):
		r.host.Chdir(r.expandHome(r.one(file)))
	default:
		return value{}, false
	}
	return value{}, true
}

// read handles a function that returns the content of a file or an address.
func (r *reader) read(s site, file value) {
	switch name := r.one(file); {
	case s.function == "dotenv_values" && len(s.positional) == 0:
		r.touch(text(".env"), place.Read, false)
	case IsURL(name):
		r.host.Request(Request{Method: "GET", URL: name})
	case name != "0": // Standard input.
		r.touch(file, place.Read, false)
	}
}

// guessFile handles a function of any library whose name says that it loads or
// saves a file, and whose first argument is spelled like one.
func (r *reader) guessFile(s site) {
	file, function := r.one(s.at(0)), strings.ToLower(s.function)
	if !strings.ContainsAny(file, "./") || strings.ContainsAny(file, " \n:{") || strings.Contains(function, "env") {
		return
	}
	starts := func(verbs ...string) bool {
		return slices.ContainsFunc(verbs, func(verb string) bool { return strings.HasPrefix(function, verb) })
	}
	if starts("read", "load", "open", "parse_file") {
		r.touch(s.at(0), place.Read, false)
	} else if starts("save", "to_", "tofile", "extractall") {
		r.touch(s.at(0), place.Write, false)
	}
}

func (r *reader) open(s site) value {
	file, mode := s.at(0, "file"), "r"
	if given, ok := s.get(1, "mode"); ok {
		mode = r.one(given)
	}
	if r.Language == Perl {
		// The name comes after the mode, or is joined to it.
		if file = s.at(2); len(s.positional) < 3 {
			file = text(strings.TrimLeft(mode, "<>+ "))
		}
		mode = strings.NewReplacer(">>", "a", ">", "w").Replace(mode)[:min(len(mode), 1)]
	}
	if !strings.ContainsAny(mode, "wax") {
		r.touch(file, place.Read, false)
	}
	if !strings.ContainsAny(mode, "wax+") && !strings.Contains(mode, r.Unknown) {
		return value{}
	}
	r.write(file, value{}, strings.Contains(mode, "a"))
	return value{kind: openFile, texts: r.possible(file)}
}
