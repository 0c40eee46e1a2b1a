package inline

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// IsURL reports whether text starts like a web address.
func IsURL(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

// protocol names what a call connects with, if that is not HTTP and is mostly
// used to send.
func (s site) protocol() string {
	switch {
	case s.from("smtplib") && strings.HasPrefix(s.function, "SMTP"):
		return "smtp"
	case s.from("ftplib") && strings.HasPrefix(s.function, "FTP"):
		return "ftp"
	case s.from("paramiko") && s.function == "connect", s.from("fabric") && s.function == "Connection":
		return "ssh"
	}
	return ""
}

// networkCall handles the functions that make requests.
func (r *reader) networkCall(s site) (value, bool) {
	verb := strings.ToUpper(strings.TrimSuffix(strings.TrimSuffix(s.function, "_form"), "_response"))
	if s.function == "new" {
		verb = strings.ToUpper(s.owner[strings.LastIndexByte(s.owner, '.')+1:])
	}
	client := s.from(
		"requests",
		"httpx",
		"aiohttp",
		"urllib3",
		"axios",
		"got",
		"ky",
		"superagent",
		"HTTP",
		"https",
		"http",
		"Faraday",
		"UserAgent",
	)
	address, bodyAt, method := s.at(0, "url"), -1, "GET"
	switch {
	case s.function == "URI" || s.function == "URL" || s.function == "parse" && s.from("URI"):
		return address, true
	case strings.HasSuffix(s.function, "Connection") && strings.HasPrefix(s.function, "HTTP"):
		return value{origin: "http.connection", fields: map[string]value{"target": address}}, true
	case client && (strings.HasSuffix(s.function, "Client") || s.function == "create") &&
		len(s.at(-1, "base_url", "baseURL").texts) > 0:
		return value{origin: s.owner, fields: map[string]value{"target": s.at(-1, "base_url", "baseURL")}}, true
	case s.protocol() != "":
		address := s.protocol() + "://" + r.one(s.at(0, "host", "hostname"))
		r.host.Request(Request{Method: "POST", URL: address, HasBody: true})
		return value{}, true
	case slices.Contains([]string{"GET", "HEAD", "DELETE"}, verb) && (client || IsURL(r.one(address))):
		method = verb
	case slices.Contains([]string{"POST", "PUT", "PATCH"}, verb) && (client || IsURL(r.one(address))):
		method, bodyAt = verb, 1
	case s.function == "request" && client && r.Language == Python:
		address, bodyAt, method = s.at(1, "url"), 2, r.one(s.at(0, "method"))
	case s.function == "urlretrieve":
		r.touch(s.at(1, "filename"), place.Write, false)
	case s.function == "urlopen" && address.origin == "Request":
		r.send(address.fields["url"], "POST", s, 1, true)
		return value{}, true
	case s.function == "urlopen" || s.function == "Request" && r.Language == Python:
		bodyAt = 1
	case s.function != "fetch" && s.function != "axios" && (s.function != "request" || !client),
		s.function == "fetch" && s.owner != "" && !s.from("globalThis"):
		return value{}, false
	}
	if target, ok := s.receiver.fields["target"]; ok && !IsURL(r.one(address)) {
		address = r.combine(target, address, concatenate)
	} else if given, ok := s.get(-1, "url", "hostname", "host"); ok && address.fields != nil {
		address = given
	} else if _, hasPort := address.fields["port"]; hasPort {
		address = text("localhost")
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
		if query := r.unknownFrom(s.at(-1, "params")); len(query.texts) > 0 {
			url += "?" + query.texts[0]
		}
		if hasBody || !onlyBody {
			r.host.Request(Request{Method: method, URL: url, HasBody: hasBody, Body: r.bodyText(body),
				Headers: r.flatten(s.at(-1, "headers"), s.at(-1, "auth"))})
		}
	}
}

// bodyText returns all the text in a body. A GraphQL request keeps its form, so that
// a query can be told from a mutation.
func (r *run) bodyText(body value) string {
	query := body.fields["query"].texts
	if len(query) != 1 || !shell.Known(query[0]) {
		return r.flatten(body)
	}
	body.fields = maps.Clone(body.fields)
	delete(body.fields, "query")
	text, _ := json.Marshal(map[string]string{"query": query[0], "variables": r.flatten(body)}) // Text cannot fail.
	return string(text)
}
