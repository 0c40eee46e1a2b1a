package inline

import (
	"slices"
	"strings"
)

func (r *run) touch(v value, access Access, recursive bool) {
	for _, item := range r.spread(v) {
		for _, name := range r.possible(item) {
			r.world.Touch(r.expandHome(name), access, recursive)
		}
	}
}

func (r *run) write(file, content value) {
	for _, name := range r.possible(file) {
		r.world.Write(r.expandHome(name), r.flatten(content))
	}
}

// fileCall handles the functions that act on files.
func (r *reader) fileCall(s site) (value, bool) {
	if s.receiver.kind == pathLike || r.Language == Python && s.owner != "os" && slices.Contains([]string{"unlink", "write_text", "write_bytes"}, s.function) {
		s.positional = append([]value{s.receiver}, s.positional...)
	}
	file := s.at(0, "file", "path", "src")
	ofFiles := s.receiver.kind == pathLike || s.from("os", "shutil", "fs", "fs-extra", "File", "FileUtils", "IO", "Dir", "Deno", "Bun") ||
		s.owner == "" && r.Language != Python
	recursive := r.one(s.at(-1, "recursive")) != "false" && (s.at(1).fields != nil || len(s.named) > 0)
	is := func(functions ...string) bool { return slices.Contains(functions, s.function) }
	switch {
	case is("open", "fopen") && (ofFiles || s.owner == "" || s.from("io", "codecs", "gzip", "builtins")):
		return r.open(s), true
	case is("rmtree", "rm_rf", "rm_r", "remove_tree", "remove_dir", "remove_entry", "rimraf", "emptyDir"):
		r.touch(file, Delete, true)
	case is("unlink"), ofFiles && is("remove", "rm", "rm_f", "delete"), ofFiles && is("rmdir") && recursive:
		r.touch(file, Delete, recursive || s.from("fs-extra"))
		if r.Language == Perl || r.Language == Ruby {
			r.touch(value{kind: sequence, items: s.positional[min(1, len(s.positional)):]}, Delete, false)
		}
	case is("readFile", "readTextFile", "createReadStream", "read_text", "read_bytes", "load_file", "dotenv_values", "file_get_contents", "readfile", "slurp"),
		ofFiles && is("read", "readlines", "foreach", "file"):
		r.read(s, file)
	case is("writeFile", "writeTextFile", "appendFile", "outputFile", "write_text", "write_bytes", "file_put_contents"), ofFiles && is("write"):
		r.write(file, s.at(1))
	case is("createWriteStream"), ofFiles && is("mkdir", "makedirs", "mkdir_p", "touch", "truncate", "chmod", "chown", "symlink_to"):
		if s.function == "chmod" && r.Language != Python && r.Language != JavaScript && r.Language != PHP {
			file = s.at(1)
		}
		r.touch(file, Write, false)
	case ofFiles && is("rename", "replace", "move", "mv"):
		r.touch(file, Move, true)
		r.touch(s.at(1, "dst"), Write, false)
	case ofFiles && is("copy", "copy2", "copyfile", "copyFile", "copytree", "cp", "cp_r"):
		r.touch(file, Read, true)
		r.touch(s.at(1, "dst"), Write, false)
	case ofFiles && is("symlink", "link"):
		r.touch(s.at(1), Write, false)
	case ofFiles && is("chdir"):
		r.world.Chdir(r.expandHome(r.one(file)))
	default:
		return value{}, false
	}
	return value{}, true
}

// read handles a function that returns the content of a file or an address.
func (r *reader) read(s site, file value) {
	switch name := r.one(file); {
	case s.function == "dotenv_values" && len(s.positional) == 0:
		r.touch(text(".env"), Read, false)
	case isURL(name):
		r.world.Request(Request{Method: "GET", URL: name})
	case name != "0": // Standard input.
		r.touch(file, Read, false)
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
		r.touch(s.at(0), Read, false)
	} else if starts("save", "to_", "tofile", "extractall") {
		r.touch(s.at(0), Write, false)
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
		mode = strings.Replace(mode[:min(len(mode), 2)], ">", "w", 1)[:min(len(mode), 1)]
	}
	if !strings.ContainsAny(mode, "wax") {
		r.touch(file, Read, false)
	}
	if !strings.ContainsAny(mode, "wax+") && !strings.Contains(mode, r.Unknown) {
		return value{}
	}
	r.touch(file, Write, false)
	return value{kind: openFile, texts: r.possible(file)}
}
