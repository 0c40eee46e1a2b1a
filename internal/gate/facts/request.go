package facts

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// request is a request as a client is told to make it. Its text may have unknown parts.
type request struct {
	method, url   string
	headers, body string
	hasBody       bool
	// uploads are named from dir.
	uploads []string
	dir     string
	// diverted is set when a flag sends the request elsewhere than its URL says,
	// and local when that is to a socket on this machine.
	diverted, local bool
	command         int
}

func (f frame) request(r request) {
	if name, ok := strings.CutPrefix(r.url, "file://"); ok {
		f.touch(reach{dir: r.dir, name: strings.TrimPrefix(name, "localhost"), command: r.command}, Read)
		return
	}
	login, host, rest := splitURL(r.url)
	found := Request{
		Method: strings.ToUpper(r.method), URL: f.session.Spell(r.url), Host: f.session.Spell(host),
		Loopback:  f.host == "" && (r.local || isLoopback(host) && !r.diverted),
		SendsData: r.hasBody, Body: f.session.Spell(r.body), Uploads: []string{}, Command: r.command,
	}
	if !shell.Known(r.method) {
		found.Method = "UNKNOWN"
	}
	for _, name := range r.uploads {
		at := reach{dir: r.dir, name: name, command: r.command}
		f.touch(at, Read)
		file, _ := f.resolve(at, Read)
		found.Uploads = append(found.Uploads, f.session.Spell(file))
		r.body += f.content(at)
	}
	f.expose(host+rest, InURL, r.command)
	f.expose(login+r.headers, InHeader, r.command)
	f.expose(r.body, InBody, r.command)
	if !f.session.Spend(10, 4*len(r.body)) {
		return
	}
	if matches := secret.Find(f.session.Spell(rest + "\n" + r.body)); len(matches) > 0 {
		found.Credential = matches[0].Kind
	}
	f.found.Requests = append(f.found.Requests, found)
}

// splitURL reads an address as leniently as clients do: the scheme is optional.
func splitURL(url string) (login, host, rest string) {
	if scheme, after, ok := strings.Cut(url, "://"); ok && !strings.ContainsAny(scheme, "/?#") {
		url = after
	}
	if end := strings.IndexAny(url, `/?#\`); end >= 0 {
		url, rest = url[:end], url[end:]
	}
	if at := strings.LastIndexByte(url, '@'); at >= 0 {
		login, url = url[:at], url[at+1:]
	}
	if inner, ok := strings.CutPrefix(url, "["); ok {
		host, _, _ = strings.Cut(inner, "]")
	} else {
		host, _, _ = strings.Cut(url, ":")
	}
	return login, strings.TrimSuffix(strings.ToLower(host), "."), rest
}

// attachedFile returns the file in a value such as @file, name@file or name=<file.
func attachedFile(value string) (string, bool) {
	at := strings.IndexAny(value, "@<")
	if at < 0 || strings.ContainsAny(strings.TrimRight(value[:at], ":="), "=&{[\" ") ||
		value[at] == '<' && !strings.HasSuffix(value[:at], "=") {
		return "", false
	}
	name, _, _ := strings.Cut(value[at+1:], ";")
	return strings.Trim(name, `"`), name != ""
}

// send adds data to a request's body: a file's content if it names one.
func (c *call) send(r *request, data string, isFile bool) {
	r.hasBody = true
	switch {
	case !isFile:
		r.body += data
	case namesInput(data) || data == ".":
		r.body += c.In.Text()
	default:
		r.uploads = append(r.uploads, data)
	}
}

// curl finds the requests of curl, wget and other downloaders.
func (c *call) curl() {
	r := request{method: "GET", dir: c.startDir, command: c.index,
		headers: strings.Join(c.args.Values(usage.Header), "\n"),
		diverted: c.args.Has("--connect-to", "--resolve", "--proxy") ||
			c.args.Name == "curl" && c.args.Has("-x"), local: c.args.Has("--unix-socket")}
	for _, arg := range c.args.Args {
		switch arg.Role {
		case usage.Body, usage.Data:
			name, isFile := attachedFile(arg.Value)
			if isFile = isFile && arg.Role == usage.Data; !isFile {
				name = arg.Value
			}
			r.method = "POST"
			c.send(&r, name, isFile)
		case usage.Upload:
			if r.method = "POST"; c.args.Name == "curl" {
				r.method = "PUT"
			}
			c.send(&r, arg.Value, true)
		}
	}
	if c.args.Is("get") {
		c.expose(r.body, InURL, c.index)
		r.method, r.hasBody, r.body = "GET", false, ""
	}
	if c.args.Is("head") {
		r.method = "HEAD"
	}
	r.method = cmp.Or(c.args.Value(usage.Method), r.method)
	for _, r.url = range c.args.Values(usage.URL) {
		c.request(r)
	}
	c.download(c.args.Values(usage.URL))
}

// download sends a response to the files that a client saves, or its output.
func (c *call) download(urls []string) {
	c.touchFiles()
	c.fetchers[c.index] = true
	response := c.result()
	var saved []string
	for _, arg := range c.args.Args {
		if arg.Role == usage.Write && slices.Contains([]string{"-o", "-O", "--output", "--output-document", "--out"},
			arg.Flag) &&
			(c.args.Name != "wget" || arg.Flag != "-o") {
			saved = append(saved, arg.Value)
		}
	}
	if len(saved) == 0 && c.args.Is("save") && !c.args.Is("head") {
		for _, url := range urls {
			_, _, rest := splitURL(url)
			rest, _, _ = strings.Cut(rest, "?")
			saved = append(saved, cmp.Or(strings.Trim(path.Base(rest), "/."), "index.html"))
		}
	}
	for _, name := range saved {
		if name != "-" {
			c.write(c.at(name), response, false)
		}
	}
	c.print(response)
}

// httpie finds the request of HTTPie and xh: [METHOD] URL [ITEM…].
func (c *call) httpie() {
	words := c.args.Operands
	if len(words) == 0 || c.args.Is("dry") {
		return
	}
	r := request{dir: c.Dir, command: c.index, headers: strings.Join(c.args.Values(usage.Header), "\n"),
		diverted: c.args.Has("--proxy")}
	methods := []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "PURGE"}
	if len(words) > 1 && (slices.Contains(methods, strings.ToUpper(words[0])) ||
		!shell.Known(words[0]) && strings.Contains(words[1], "://")) {
		r.method, words = words[0], words[1:]
	}
	if r.url = words[0]; strings.HasPrefix(r.url, ":") && !strings.HasPrefix(r.url, "://") {
		r.url = "localhost" + r.url
	}
	for _, item := range words[1:] {
		separator := item[max(0, strings.IndexAny(item, ":=@")):]
		switch name, isFile := attachedFile(item); {
		case strings.HasPrefix(separator, "=="):
			c.expose(item, InURL, c.index)
		case strings.HasPrefix(separator, ":") && !strings.HasPrefix(separator, ":="):
			r.headers += item
		case isFile:
			c.send(&r, name, true)
		default:
			c.send(&r, item, false)
		}
	}
	for _, body := range c.args.Values(usage.Body) {
		c.send(&r, body, false)
	}
	if c.In.Text() != "" && !c.args.Has("--ignore-stdin", "-I") {
		c.send(&r, "-", true)
	}
	if r.method == "" && r.hasBody {
		r.method = "POST"
	}
	r.method = cmp.Or(r.method, "GET")
	c.request(r)
	c.download(words[:1])
}

// netcat finds a raw connection, which counts as a POST if anything is sent.
func (c *call) netcat() {
	address := strings.Join(c.args.Operands, ":")
	if c.name == "socat" {
		address = socatAddress(c.args.Operands)
	}
	if address != "" && !c.args.Is("dry") {
		r := request{method: "GET", url: "tcp://" + address, command: c.index, local: c.args.Has("-U")}
		if c.In.Text() != "" || c.args.Value(usage.Code) != "" {
			r.method = "POST"
			c.send(&r, "-", true)
		}
		c.request(r)
	}
	c.startOthers()
	c.download(nil)
}

// socatAddress returns the host and port that socat connects to, or "".
func socatAddress(ends []string) string {
	for _, end := range ends {
		kind, address, _ := strings.Cut(strings.ToLower(end), ":")
		if !strings.Contains(kind, "listen") && (strings.HasPrefix(kind, "tcp") || strings.HasPrefix(kind, "udp") ||
			strings.HasSuffix(kind, "ssl")) {
			return address
		}
	}
	return ""
}
