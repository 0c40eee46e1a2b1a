package locate

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/output"
)

// source is a content file and the URLs written in it.
type source struct {
	*page.Page
	// lower is the file in lower case, to rule a link out without parsing.
	lower   []byte
	parsed  bool
	written []written
	exact   map[string][]Place
}

// written is text in a page that may become a link.
type written struct {
	Place
	parts
	kind writtenKind
	// label is the text of an inline link.
	label string
	// hints are the names of which a hook may make a link: the last word of the
	// URL, as in (wiki:tea), and the link's text, as in [tea](g).
	hints [2]string
}

type writtenKind int

const (
	inLink writtenKind = iota
	inShortcode
	inFrontMatter
)

func (l *Locator) source(file string) *source {
	if l.sources[file] == nil {
		l.sources[file] = &source{Page: page.New(file, l.spec.Read(file))}
	}
	return l.sources[file]
}

func (s *source) parse() {
	if s.parsed {
		return
	}
	s.parsed, s.exact = true, map[string][]Place{}
	used := map[int]bool{}
	for _, link := range s.Links() {
		url := s.withoutCalls(link, used)
		if !link.Unused {
			s.add(inLink, link.Pos, url)
		}
	}
	for _, call := range s.Shortcodes() {
		for _, arg := range call.Args {
			if !used[call.Pos.Offset] {
				s.add(inShortcode, arg.Pos, arg.Value)
			}
		}
	}
	for offset, word := range words(s.Source[:s.BodyStart()]) {
		s.add(inFrontMatter, s.Pos(offset), word)
	}
}

func (s *source) add(kind writtenKind, pos page.Pos, text string) {
	if text == "" {
		return
	}
	w := written{Place: placeAt(s.Page, pos, text), parts: split(text), kind: kind, label: s.labelBefore(pos.Offset)}
	if kind == inLink {
		s.exact[w.whole] = append(s.exact[w.whole], w.Place)
		w.hints = [2]string{split(w.whole[strings.LastIndexAny(w.whole, ":=@!$~")+1:]).stem, split(w.label).stem}
	}
	s.written = append(s.written, w)
}

// labelBefore returns the text of the inline link whose URL starts at an offset.
func (s *source) labelBefore(offset int) string {
	before, isInline := bytes.CutSuffix(s.Source[max(0, offset-maxLabelBytes):offset], []byte("]("))
	if !isInline {
		return ""
	}
	return strings.Trim(string(before[bytes.LastIndexByte(before, '[')+1:]), "*_` ")
}

const maxLabelBytes = 256

// Labelled returns the inline links of a content file that have the given text.
func (l *Locator) Labelled(file, label string) []Place {
	s := l.source(file)
	if label == "" || !bytes.Contains(s.Source, []byte(label)) {
		return nil
	}
	s.parse()
	var places []Place
	for _, w := range s.written {
		if w.label == label {
			places = append(places, w.Place)
		}
	}
	return places
}

// withoutCalls returns a link's URL with the page that a ref names in place
// of the call, and notes that call as used. Of a URL with another shortcode
// in it, only the text after the call is known.
func (s *source) withoutCalls(link page.Link, used map[int]bool) string {
	end := strings.LastIndex(link.URL, "}}")
	if end < 0 {
		return link.URL
	}
	tail := link.URL[end+len("}}"):]
	calls := s.Shortcodes()
	first, _ := slices.BinarySearchFunc(calls, link.Pos.Offset, func(call page.Shortcode, offset int) int {
		return call.Tag.Start - offset
	})
	if first < len(calls) && len(calls[first].Args) > 0 &&
		(calls[first].Name == "ref" || calls[first].Name == "relref") {
		call := calls[first]
		used[call.Pos.Offset] = true
		named := slices.IndexFunc(call.Args, func(arg page.Arg) bool { return arg.Name == "path" })
		return call.Args[max(named, 0)].Value + tail
	}
	return tail
}

// InPage returns the places in a content file that are most like a link, and
// how like it they are. rendered says whether the page has a URL as it is
// written; such a URL was not rewritten into the link.
func (l *Locator) InPage(file, url string, rendered func(url string) bool) ([]Place, Likeness) {
	s, link := l.source(file), split(url)
	if !s.parsed && !s.mayHave(link) {
		return nil, Unlike
	}
	s.parse()
	if places := s.exact[link.whole]; places != nil {
		return places, Exact
	}
	var places []Place
	best := Unlike
	for _, w := range s.written {
		likeness := l.likeness(w, link)
		if likeness == Unlike || likeness < best || likeness < Exact && rendered(w.Text) {
			continue
		}
		if likeness > best {
			places, best = nil, likeness
		}
		places = append(places, w.Place)
	}
	if best < Prefixed {
		places = places[:min(1, len(places))]
	}
	return places, best
}

// mayHave reports whether the file could be the source of a link. It spares
// parsing every page for a link in the site's footer.
func (s *source) mayHave(link parts) bool {
	if s.lower == nil {
		s.lower = bytes.ToLower(s.Source)
	}
	name := link.fragment
	if name == "" {
		name = link.stem
	}
	end := strings.IndexFunc(name, func(r rune) bool { return r < 'a' || r > 'z' })
	if end >= 0 {
		name = name[:end]
	}
	return bytes.Contains(s.lower, []byte(name)) || bytes.Contains(s.Source, []byte("{{"))
}

func (l *Locator) likeness(w written, link parts) Likeness {
	likeness := compare(w.parts, link)
	bare := !strings.ContainsAny(w.whole, "/.#")
	switch {
	case w.kind == inShortcode && likeness == Unlike && len(w.whole) > 2 && strings.Contains(link.whole, w.whole):
		return Related
	case w.kind == inLink && likeness == Unlike && isRewritten(w, link):
		return Related
	case w.kind == inShortcode && bare:
		return min(likeness, Named)
	case w.kind == inFrontMatter && (likeness < Named || bare && !l.hasSiblings(link)):
		return Unlike
	case w.kind == inFrontMatter && (bare || likeness == Named):
		return Related
	}
	return likeness
}

// isRewritten reports whether a hook may have made a link out of one of the hints.
func isRewritten(w written, link parts) bool {
	name := cmp.Or(link.fragment, link.stem)
	return name != "" && !w.absolute && slices.Contains(w.hints[:], name)
}

// hasSiblings reports whether the folder that a link leads into is a page. A
// word in front matter is then a wrong name, and otherwise the layout is wrong.
func (l *Locator) hasSiblings(link parts) bool {
	index := l.site.Index
	parent := index.Resolve(index.Resolve(index.At("/"), strings.TrimSuffix(link.whole, "/")), ".")
	_, found := index.File(parent)
	return found && parent.Reach == output.Internal && parent.Location() != "/"
}

// InText returns the first place where a content file's body has a link as a
// word. It finds links in formats other than Markdown and inside shortcodes.
func (l *Locator) InText(file, url string) (Place, bool) {
	s := l.source(file)
	start := s.BodyStart()
	for _, text := range []string{url, output.Decode(url)} {
		for from := start; len(text) > 1; {
			at := bytes.Index(s.Source[from:], []byte(text))
			if at < 0 {
				break
			}
			at += from
			from = at + len(text)
			opens := at > start && strings.IndexByte(`("'<[:=`, s.Source[at-1]) >= 0 ||
				bytes.HasSuffix(s.Source[:at], []byte(": "))
			if opens && (from == len(s.Source) || isBreak(s.Source[from])) {
				return placeAt(s.Page, s.Pos(at), text), true
			}
		}
	}
	return Place{}, false
}

// Call returns the first call in a content file of the shortcode whose template is given.
func (l *Locator) Call(file, template string) (Place, bool) {
	_, name, isShortcode := strings.Cut(template, "shortcodes/")
	name, _, _ = strings.Cut(name, ".")
	if !isShortcode {
		return Place{}, false
	}
	s := l.source(file)
	for _, call := range s.Shortcodes() {
		if strings.EqualFold(call.Name, name) {
			return placeAt(s.Page, call.Pos, ""), true
		}
	}
	return Place{}, false
}

// MakesExternal reports whether text that is only like an external link is its
// source. Layouts make many such links out of a page's name, as for sharing or
// editing it, so the text must be a URL itself or a shortcode's argument.
func (l *Locator) MakesExternal(place Place, url string) bool {
	if split(place.Text).absolute || strings.HasPrefix(place.Text, "www.") {
		return true
	}
	address, _, _ := strings.Cut(output.Decode(url), "?")
	_, address, _ = strings.Cut(strings.TrimPrefix(address[strings.Index(address, "//")+1:], "/"), "/")
	return strings.Contains("/"+address+"/", "/"+strings.Trim(place.Text, "/")+"/") &&
		len(l.InTemplates(url, "")) == 0 &&
		slices.ContainsFunc(l.source(place.File).written, func(w written) bool {
			return w.Place == place && w.kind == inShortcode
		})
}
