// Package output holds what a build publishes: which files there are, and the
// links and ids of each HTML page. It resolves links as a browser and a static
// host would, and does not depend on Hugo.
//
// An address is a file's path in the publish folder, such as "/a/index.html".
package output

import (
	"io"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

// Index is the published files of one build. Files may be added concurrently,
// but not while the index is read.
type Index struct {
	// Hosts are the base URLs under which the files are served.
	Hosts []Host
	// Final says that all is rendered. A page whose layout printed nothing has no file.
	Final bool
	// KeepHTML keeps the text of pages.
	KeepHTML bool

	pieces *pieces

	mu              sync.Mutex
	files           map[string]*Document
	expected        map[string]bool
	static          map[string]func() (io.ReadCloser, error)
	staticDocuments map[string]*Document
	urls            []string
	urlNumber       map[string]URLNumber
	redirects       map[string][]redirect
}

// URLNumber stands for the text of a link. Most links of a site are in its
// menus, so numbers take far less memory than text.
type URLNumber uint32

// Document is what matters of an HTML page.
type Document struct {
	// Links are sorted and distinct.
	Links []URLNumber
	// IDs are the page's anchors, sorted.
	IDs []string
	// EmptyLinks holds the text of each link whose URL is empty.
	EmptyLinks []string
	// Base is the URL of a base element, and Refresh the URL that the page
	// forwards to at once.
	Base, Refresh string
	// Canonical is the canonical URL, if no other link has it.
	Canonical string
	// HTML is the page's text, if the index keeps it.
	HTML []byte
}

// HasID reports whether the page has an anchor.
func (d *Document) HasID(id string) bool {
	_, found := slices.BinarySearch(d.IDs, id)
	return found
}

// HasLink reports whether the page has a link.
func (d *Document) HasLink(link URLNumber) bool {
	_, found := slices.BinarySearch(d.Links, link)
	return found
}

// New returns an empty index.
func New() *Index {
	return &Index{
		pieces:          newPieces(),
		files:           map[string]*Document{},
		expected:        map[string]bool{},
		static:          map[string]func() (io.ReadCloser, error){},
		staticDocuments: map[string]*Document{},
		urlNumber:       map[string]URLNumber{},
		redirects:       map[string][]redirect{},
	}
}

// IsHTML reports whether an address is served as a page.
func IsHTML(address string) bool {
	ext := strings.ToLower(path.Ext(address))
	return ext == ".html" || ext == ".htm"
}

// NeedsContent reports whether [Index.Add] reads the file at an address.
func NeedsContent(address string) bool {
	return IsHTML(address) || IsStyle(address) || address == RedirectsFile
}

// Add records a rendered file, in place of any earlier one at its address.
func (x *Index) Add(address string, content []byte) {
	if address == RedirectsFile {
		x.SetRedirects(RedirectsFile, content)
	}
	var document *Document
	if IsHTML(address) || IsStyle(address) {
		document = x.parse(address, content)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.files[address] = document
}

// AddStatic records a file that is copied as it is. It is opened only if a
// link needs one of its anchors, and its own links are not checked.
func (x *Index) AddStatic(address string, open func() (io.ReadCloser, error)) {
	x.static[address] = open
	if address == RedirectsFile {
		x.SetRedirects(RedirectsFile, x.readStatic(address))
	}
}

// Expect records that a file will be published when its page is rendered.
func (x *Index) Expect(address string) { x.expected[address] = true }

// Has reports whether a file is published or, unless the index is Final, is expected to be.
func (x *Index) Has(address string) bool {
	return !x.Final && x.expected[address] || x.Wrote(address) || x.static[address] != nil
}

// Wrote reports whether a file has been rendered.
func (x *Index) Wrote(address string) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	_, written := x.files[address]
	return written
}

// Document returns the rendered page at an address, or nil.
func (x *Index) Document(address string) *Document { return x.files[address] }

// Read is like Document, but also reads static pages and style sheets.
func (x *Index) Read(address string) *Document {
	if x.files[address] == nil && x.static[address] != nil && (IsHTML(address) || IsStyle(address)) {
		if x.staticDocuments[address] == nil {
			x.staticDocuments[address] = x.parse(address, x.readStatic(address))
		}
		return x.staticDocuments[address]
	}
	return x.files[address]
}

func (x *Index) readStatic(address string) []byte {
	file, err := x.static[address]()
	if err != nil {
		return nil // An unreadable file has no anchors or rules.
	}
	defer file.Close()
	content, _ := io.ReadAll(file)
	return content
}

// Pages returns the addresses of the rendered pages, sorted.
func (x *Index) Pages() []string {
	var addresses []string
	for address, document := range x.files {
		if document != nil && IsHTML(address) {
			addresses = append(addresses, address)
		}
	}
	slices.Sort(addresses)
	return addresses
}

// Static returns the addresses of the static files, sorted.
func (x *Index) Static() []string { return slices.Sorted(maps.Keys(x.static)) }

// TopFolders returns the [Target.Top] of every published file.
func (x *Index) TopFolders() map[string]bool {
	tops := map[string]bool{}
	for _, addresses := range []iter.Seq[string]{maps.Keys(x.expected), maps.Keys(x.files), maps.Keys(x.static)} {
		for address := range addresses {
			tops[x.At(address).Top()] = true
		}
	}
	return tops
}

// URL returns the text of a link.
func (x *Index) URL(link URLNumber) string { return x.urls[link] }

// Number returns the number of a link, if any page has it.
func (x *Index) Number(url string) (URLNumber, bool) {
	number, found := x.urlNumber[url]
	return number, found
}

func (x *Index) parse(address string, content []byte) *Document {
	var found scanned
	if IsStyle(address) {
		found.links = styleLinks(content)
	} else {
		found = x.pieces.scanPage(content)
	}
	document := &Document{IDs: found.ids, EmptyLinks: found.emptyLinks, Base: found.base, Refresh: found.refresh}
	if found.canonical != "" && !slices.Contains(found.links, found.canonical) {
		document.Canonical, found.links = found.canonical, append(found.links, found.canonical)
	}
	if x.KeepHTML {
		document.HTML = content
	}
	links := make([]URLNumber, len(found.links))
	x.mu.Lock()
	for i, url := range found.links {
		number, known := x.urlNumber[url]
		if !known {
			number = URLNumber(len(x.urls))
			x.urls = append(x.urls, url)
			x.urlNumber[url] = number
		}
		links[i] = number
	}
	x.mu.Unlock()
	slices.Sort(links)
	slices.Sort(document.IDs)
	document.Links = slices.Compact(links)
	return document
}

// WithoutRendered returns an index of the same site in which nothing is rendered.
func (x *Index) WithoutRendered() *Index {
	fresh := New()
	fresh.Hosts, fresh.expected, fresh.static = x.Hosts, x.expected, x.static
	return fresh
}
