package inline

import (
	"cmp"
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
		if s.function == "dotenv_values" && len(s.positional) == 0 {
			file = text(".env")
		}
		if url := r.one(file); isURL(url) {
			r.world.Request(Request{Method: "GET", URL: url})
		} else if url != "0" {
			r.touch(file, Read, false)
		}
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

// processCall handles the functions that start programs.
func (r *reader) processCall(s site) (value, bool) {
	is := func(functions ...string) bool { return slices.Contains(functions, s.function) }
	bare := s.owner == ""
	switch {
	case s.from("subprocess", "Open3") && is("run", "call", "check_call", "check_output", "Popen", "getoutput", "getstatusoutput", "capture2", "capture3", "popen3"),
		(bare || s.from("os", "IO", "Kernel", "pty", "pexpect", "child_process", "Bun", "shelljs", "asyncio")) &&
			is("system", "popen", "spawn", "shell_exec", "passthru", "proc_open", "execFile", "execa", "create_subprocess_shell"),
		is("exec") && (bare && r.Language != Python || s.from("child_process", "shelljs")), is("execute") && s.from("os"),
		is("Command") && s.from("Deno"), bare && is("check_call", "check_output", "Popen"):
		r.start(s)
	case s.from("os") && strings.HasPrefix(s.function, "execv"):
		r.start(site{arguments: arguments{positional: []value{s.at(1)}}})
	default:
		return r.clientCall(s)
	}
	return value{}, true
}

// start runs shell text, a list of words, or a program with its arguments.
func (r *reader) start(s site) {
	first := s.at(0, "args", "cmd")
	words := r.spread(first)
	if listed, ok := s.get(-1, "args"); ok && s.from("Deno") {
		words = append([]value{s.at(0)}, listed.items...)
	} else if first.kind != sequence {
		for _, arg := range s.positional[min(1, len(s.positional)):] {
			if arg.kind == sequence || len(arg.texts) > 0 && (r.Language == Ruby || r.Language == Perl) {
				words = append(slices.Clip(words), r.spread(arg)...)
			}
		}
	}
	switch {
	case first.kind == sequence && len(first.fields) > 0:
		for key := range len(first.fields) {
			r.exec(r.spread(first.fields[string(rune('A'+key))]), s.arguments)
		}
	case len(words) == 1 && first.kind != sequence:
		r.shell(first, s.arguments)
	default:
		r.exec(words, s.arguments)
	}
}

func (r *run) workingDir(args arguments) string {
	if dir, ok := args.get(-1, "cwd", "chdir"); ok {
		return r.one(dir)
	}
	return ""
}

func (r *run) shell(code value, args arguments) {
	for _, text := range r.possible(code) {
		r.world.Shell(text, r.workingDir(args))
	}
}

// exec starts a program once for each of the values that its words could have.
func (r *run) exec(words []value, args arguments) {
	const separator = "\x00"
	if len(words) == 0 {
		return
	}
	if words[0].origin == "sys.executable" || words[0].origin == "process.execPath" {
		words = append([]value{text(string(r.Language))}, words[1:]...)
	}
	for _, line := range r.joinAll(words, func(a, b string) string { return a + separator + b }).texts {
		r.world.Exec(strings.Split(line, separator), r.workingDir(args))
	}
}

// clientCall turns the calls of well-known client libraries into the commands
// that do the same, so that one policy covers both.
func (r *reader) clientCall(s site) (value, bool) {
	target := s.receiver.fields["target"]
	switch {
	case s.from("boto3", "sqlite3", "psycopg", "psycopg2") && slices.Contains([]string{"client", "resource", "connect"}, s.function):
		return value{origin: s.owner + ".client", fields: map[string]value{"target": s.at(0, "service_name", "host")}}, true
	case s.from("boto3") && strings.HasSuffix(s.owner, "client"):
		operation := strings.ReplaceAll(strings.Replace(s.function, "upload_file", "put_object", 1), "_", "-")
		service := r.convert(target, func(name string) string { return strings.Replace(name, "s3", "s3api", 1) })
		r.exec([]value{text("aws"), service, text(operation)}, arguments{})
	case s.from("sqlite3") && strings.HasPrefix(s.function, "execute"):
		r.exec([]value{text("sqlite3"), target, s.at(0)}, arguments{})
	case s.from("psycopg", "psycopg2") && s.function == "execute":
		r.exec([]value{text("psql"), target, text("-c"), s.at(0)}, arguments{})
	case s.from("redis") && strings.HasPrefix(s.function, "flush"):
		r.exec([]value{text("redis-cli"), text(s.function)}, arguments{})
	default:
		return value{}, false
	}
	return value{}, true
}

func isURL(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

// networkCall handles the functions that make requests.
func (r *reader) networkCall(s site) (value, bool) {
	verb := strings.ToUpper(strings.TrimSuffix(strings.TrimSuffix(s.function, "_form"), "_response"))
	if s.function == "new" {
		verb = strings.ToUpper(s.owner[strings.LastIndexByte(s.owner, '.')+1:])
	}
	client := s.from("requests", "httpx", "aiohttp", "urllib3", "axios", "got", "ky", "superagent", "HTTP", "https", "http", "Faraday", "UserAgent")
	address, bodyAt, method := s.at(0, "url"), -1, "GET"
	switch {
	case s.function == "URI" || s.function == "URL" || s.function == "parse" && s.from("URI"):
		return address, true
	case strings.HasSuffix(s.function, "Connection") && strings.HasPrefix(s.function, "HTTP"):
		return value{origin: "http.connection", fields: map[string]value{"target": address}}, true
	case s.from("smtplib") && strings.HasPrefix(s.function, "SMTP"):
		r.world.Request(Request{Method: "POST", URL: "smtp://" + r.one(s.at(0, "host")), HasBody: true})
		return value{}, true
	case slices.Contains([]string{"GET", "HEAD", "DELETE"}, verb) && (client || isURL(r.one(address))):
		method = verb
	case slices.Contains([]string{"POST", "PUT", "PATCH"}, verb) && (client || isURL(r.one(address))):
		method, bodyAt = verb, 1
	case s.function == "request" && client && r.Language == Python:
		address, bodyAt, method = s.at(1, "url"), 2, r.one(s.at(0, "method"))
	case s.function == "urlretrieve":
		r.touch(s.at(1, "filename"), Write, false)
	case s.function == "urlopen" && address.origin == "Request":
		r.send(address.fields["url"], "POST", s, 1, true)
		return value{}, true
	case s.function == "urlopen" || s.function == "Request" && r.Language == Python:
		bodyAt = 1
	case s.function != "fetch" && s.function != "axios" && (s.function != "request" || !client), s.function == "fetch" && s.owner != "" && !s.from("globalThis"):
		return value{}, false
	}
	if target, ok := s.receiver.fields["target"]; ok {
		address = r.combine(target, address, concatenate)
	} else if address.fields != nil {
		address = s.at(-1, "url", "hostname", "host")
	}
	r.send(address, method, s, bodyAt, false)
	return value{origin: s.function, fields: map[string]value{"url": address}}, true
}

// send reports a request. With onlyBody, one without a body is left out.
func (r *run) send(address value, method string, s site, bodyAt int, onlyBody bool) {
	body, hasBody := s.get(bodyAt, "body", "data", "json", "files", "content")
	hasBody = hasBody && !slices.Contains([]string{"None", "null"}, r.one(body))
	if hasBody && method == "GET" {
		method = "POST"
	}
	if named, ok := s.get(-1, "method"); ok {
		method = cmp.Or(r.one(named), method)
	}
	for _, url := range r.possible(address) {
		if query := r.blur(s.at(-1, "params")); len(query.texts) > 0 {
			url += "?" + query.texts[0]
		}
		if hasBody || !onlyBody {
			r.world.Request(Request{Method: method, URL: url, HasBody: hasBody, Body: r.flatten(body),
				Headers: r.flatten(s.at(-1, "headers"), s.at(-1, "auth"))})
		}
	}
}
