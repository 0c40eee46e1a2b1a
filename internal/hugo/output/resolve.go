package output

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"github.com/gatepost/gatepost/internal/base/fspath"
)

// Host is a base URL and the files served under it.
type Host struct {
	// Name is in lower case, with any port. It is empty if the base URL has none.
	Name string
	// BasePath starts and ends with a slash.
	BasePath string
	// Folder is where the host's files are in the publish folder: "" unless
	// each language has a host, and then such as "/fr".
	Folder string
}

// NewHost returns the host of a base URL.
func NewHost(baseURL, folder string) Host {
	host := Host{BasePath: "/", Folder: folder}
	if parsed, err := url.Parse(baseURL); err == nil {
		host.Name = hostName(parsed.Host)
		host.BasePath = strings.TrimSuffix(path.Join("/", parsed.Path), "/") + "/"
	}
	return host
}

func hostName(authority string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(authority), ":443"), ":80")
}

// Reach says where a link leads.
type Reach int

// The places that a link can lead to.
const (
	// Nowhere is a link that names no file, such as mailto: or an empty one.
	Nowhere Reach = iota
	Internal
	// External is an http or https link to another site.
	External
	// AboveBase is a path on the site's host but not under its base URL.
	AboveBase
)

// Target is where a link leads.
type Target struct {
	Reach Reach
	// Path is the decoded path on the host, base path included.
	Path string
	// Fragment is decoded, and RawFragment is as written.
	Fragment, RawFragment string
	Host                  Host
}

// Location returns an internal target's path in the publish folder. Unlike an
// address, it may name a folder.
func (t Target) Location() string {
	return t.Host.Folder + "/" +
		strings.TrimPrefix(strings.TrimPrefix(t.Path, strings.TrimSuffix(t.Host.BasePath, "/")), "/")
}

// Address returns the file that a host looks for first.
func (t Target) Address() string {
	location := t.Location()
	if strings.HasSuffix(location, "/") {
		return location + "index.html"
	}
	return location
}

// Top returns, in lower case, the first part of an internal target's path below the base URL.
func (t Target) Top() string {
	name, _, _ := strings.Cut(strings.TrimPrefix(t.Location(), t.Host.Folder+"/"), "/")
	return t.Host.Folder + "/" + strings.ToLower(strings.TrimSuffix(name, ".html"))
}

// At returns the target that is served from an address.
func (x *Index) At(address string) Target {
	host := x.Hosts[0]
	for _, other := range x.Hosts {
		if strings.HasPrefix(address, other.Folder+"/") {
			host = other
			break
		}
	}
	served := host.BasePath + strings.TrimPrefix(address, host.Folder+"/")
	if path.Base(served) == "index.html" {
		served = strings.TrimSuffix(served, "index.html")
	}
	return Target{Reach: Internal, Path: served, Host: host}
}

// BaseOf returns what the links of the page at an address are relative to.
func (x *Index) BaseOf(address string) Target {
	base := x.At(address)
	if document := x.files[address]; document != nil && document.Base != "" {
		return x.Resolve(base, document.Base)
	}
	return base
}

// IsRelative reports whether a link's target depends on the page that has it.
func IsRelative(link string) bool { return !strings.HasPrefix(link, "/") && scheme(link) == "" }

// Resolve returns where a link leads from base. Like a browser, and unlike
// net/url, it accepts any text.
func (x *Index) Resolve(base Target, link string) Target {
	link = strings.Trim(link, whiteSpace)
	if strings.ContainsAny(link, "\t\r\n") {
		link = strings.NewReplacer("\t", "", "\r", "", "\n", "").Replace(link)
	}
	protocol := scheme(link)
	if link == "" || protocol != "" && protocol != "http" && protocol != "https" {
		return Target{}
	}
	link, fragment, _ := strings.Cut(link, "#")
	link, _, _ = strings.Cut(link, "?")
	link = fspath.Slashed(link)
	target := Target{Host: base.Host, Fragment: Decode(fragment), RawFragment: fragment}

	if protocol != "" || strings.HasPrefix(link, "//") {
		authority, rest, _ := strings.Cut(strings.TrimLeft(link[len(protocol):], ":/"), "/")
		target.Reach, target.Path = External, cleanPath("/"+Decode(rest))
		return x.onHost(target, hostName(authority))
	}
	switch {
	case base.Reach == External:
		return Target{}
	case link == "":
		target.Path = base.Path
	case link[0] == '/':
		target.Path = cleanPath(Decode(link))
	default:
		target.Path = cleanPath(base.Path[:strings.LastIndex(base.Path, "/")+1] + Decode(link))
	}
	target.Reach = AboveBase
	return x.onHost(target, base.Host.Name)
}

// onHost makes a target internal if it lies under a base URL on the named host.
func (x *Index) onHost(target Target, name string) Target {
	for _, host := range x.Hosts {
		serves := host.Name == name && strings.HasPrefix(target.Path+"/", host.BasePath)
		if serves && (target.Reach != Internal || len(host.BasePath) > len(target.Host.BasePath)) {
			target.Reach, target.Host = Internal, host
		}
	}
	return target
}

// scheme returns a link's scheme in lower case, or "".
func scheme(link string) string {
	for i, c := range []byte(link) {
		letter := c|0x20 >= 'a' && c|0x20 <= 'z'
		switch {
		case c == ':':
			return strings.ToLower(link[:i])
		case !letter && (i == 0 || !strings.ContainsRune("0123456789+-.", rune(c))):
			return ""
		}
	}
	return ""
}

func cleanPath(name string) string {
	clean := path.Clean(name)
	last := name[strings.LastIndex(name, "/")+1:]
	if clean != "/" && (last == "" || last == "." || last == "..") {
		return clean + "/"
	}
	return clean
}

// Decode undoes percent-encoding. Text with a stray % stays as it is.
func Decode(text string) string {
	decoded, _ := url.PathUnescape(text)
	return cmp.Or(decoded, text)
}

// File returns the address of the file that a static host serves for a target.
func (x *Index) File(target Target) (address string, found bool) {
	address = target.Address()
	for _, suffix := range []string{"", "/index.html", ".html"} {
		if x.Has(address + suffix) {
			return address + suffix, true
		}
	}
	if _, onNetlify := x.redirects[NetlifyFile]; onNetlify {
		// Unlike most hosts, Netlify also serves a.html for a/.
		if page := strings.TrimSuffix(address, "/index.html") + ".html"; x.Has(page) {
			return page, true
		}
	}
	return address, false
}

// Files is like [Index.File], but gives each file that some host serves. Where a.html and
// a/index.html both exist, GitHub Pages and Netlify serve the first for /a, and others the second.
func (x *Index) Files(target Target) []string {
	address, _ := x.File(target)
	if page := target.Address() + ".html"; address == target.Address()+"/index.html" && x.Has(page) {
		return []string{address, page}
	}
	return []string{address}
}

// maxRedirects is how many redirects are followed.
const maxRedirects = 10

// maxURLBytes stops rules that make a URL longer each time they apply.
const maxURLBytes = 8 << 10

// Follow applies the site's redirect rules to a target, and returns where it ends.
func (x *Index) Follow(target Target) Target {
	for range maxRedirects {
		if target.Reach != Internal && target.Reach != AboveBase {
			break
		}
		_, exists := x.File(target)
		to, found := x.redirect(target, exists && target.Reach == Internal)
		if !found || len(to) > maxURLBytes {
			break
		}
		next := x.Resolve(target, to)
		if next.Fragment == "" {
			next.Fragment, next.RawFragment = target.Fragment, target.RawFragment
		}
		if next == target {
			break
		}
		target = next
	}
	return target
}
