package output

import (
	"bytes"
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// scanned is what one pass over a page finds.
type scanned struct {
	links, ids, emptyLinks []string
	// inEmptyLink says that the next text is that of a link to nothing.
	inEmptyLink bool
	// inStyle says that the next text is CSS.
	inStyle                  bool
	base, refresh, canonical string
	// endsWithTag says that the text ends with an end tag, so what follows can be read without it.
	endsWithTag bool
}

func scan(content []byte) scanned {
	var found scanned
	tokens := html.NewTokenizer(bytes.NewReader(content))
	for last, kind := html.ErrorToken, tokens.Next(); ; last, kind = kind, tokens.Next() {
		switch kind {
		case html.ErrorToken:
			found.endsWithTag = last == html.EndTagToken && len(tokens.Raw()) == 0
			return found
		case html.SelfClosingTagToken:
			tokens.NextIsNotRawText() // As in an inline SVG's <title/>.
			found.tag(tokens)
		case html.StartTagToken:
			found.tag(tokens)
		case html.TextToken:
			if found.inEmptyLink {
				found.emptyLinks = append(found.emptyLinks, string(bytes.TrimSpace(tokens.Text())))
			}
			if found.inStyle {
				found.links = append(found.links, styleLinks(tokens.Raw())...)
			}
			found.inEmptyLink, found.inStyle = false, false
		case html.EndTagToken:
			found.inEmptyLink, found.inStyle = false, false
		}
	}
}

func (s *scanned) tag(tokens *html.Tokenizer) {
	name, more := tokens.TagName()
	element := atom.Lookup(name)
	s.inStyle = element == atom.Style
	if element == atom.Noscript {
		tokens.NextIsNotRawText()
	}
	if element == atom.Link || element == atom.Meta || element == atom.Base {
		s.headTag(element, tokens, more)
		return
	}
	for more {
		var key, value []byte
		key, value, more = tokens.TagAttr()
		switch attribute := atom.Lookup(key); {
		case attribute == atom.Id, attribute == atom.Name && element == atom.A:
			s.ids = append(s.ids, string(value))
		case attribute == atom.Style:
			s.links = append(s.links, styleLinks(value)...)
		case attribute == atom.Srcset && (element == atom.Img || element == atom.Source):
			s.links = append(s.links, splitSrcset(string(value))...)
		case element == atom.A && attribute == atom.Href && len(value) == 0:
			s.inEmptyLink = true
		case isLink(element, attribute):
			s.links = append(s.links, string(value))
		}
	}
}

func isLink(element, attribute atom.Atom) bool {
	switch element {
	case atom.A, atom.Area:
		return attribute == atom.Href
	case atom.Img, atom.Script, atom.Iframe, atom.Source, atom.Audio, atom.Track, atom.Embed:
		return attribute == atom.Src
	case atom.Video:
		return attribute == atom.Src || attribute == atom.Poster
	case atom.Object:
		return attribute == atom.Data
	}
	return false
}

// headTag reads the elements whose URL means something only with another attribute.
func (s *scanned) headTag(element atom.Atom, tokens *html.Tokenizer, more bool) {
	var href, rel, content string
	var refresh, namesFile bool
	for more {
		var key, value []byte
		key, value, more = tokens.TagAttr()
		switch atom.Lookup(key) {
		case atom.Href:
			href = string(value)
		case atom.Rel:
			rel = strings.ToLower(string(value))
		case atom.Content:
			content = string(value)
		case atom.HttpEquiv:
			refresh = bytes.EqualFold(value, []byte("refresh"))
		default:
			namesFile = namesFile || isFileProperty(string(key), string(value))
		}
	}
	switch {
	case element == atom.Base && s.base == "":
		s.base = href
	case element == atom.Link && rel == "canonical":
		s.canonical = cmp.Or(href, s.canonical)
	case element == atom.Link && href != "" && !strings.Contains(rel, "preconnect") &&
		!strings.Contains(rel, "dns-prefetch"):
		s.links = append(s.links, href)
	case element == atom.Meta && namesFile && content != "":
		s.links = append(s.links, content)
	case refresh:
		if _, url, found := strings.Cut(content, "="); found {
			s.refresh = cmp.Or(strings.Trim(url, `'" `), s.refresh)
		}
	}
}

// isFileProperty reports whether an attribute of a meta element makes its
// content the URL of a file, such as the picture beside a shared link.
func isFileProperty(key, value string) bool {
	switch value {
	case "og:image", "og:image:url", "og:image:secure_url", "og:video", "og:audio",
		"twitter:image", "twitter:image:src", "msapplication-TileImage":
		return key == "property" || key == "name"
	}
	return key == "itemprop" && value == "image"
}

// splitSrcset returns the URLs of a srcset. A URL ends at white space, so it
// may hold commas.
func splitSrcset(value string) []string {
	var urls []string
	for {
		value = strings.TrimLeft(value, whiteSpace+",")
		if value == "" {
			return urls
		}
		end := strings.IndexAny(value+" ", whiteSpace)
		url := value[:end]
		if value = value[end:]; !strings.HasSuffix(url, ",") {
			_, value, _ = strings.Cut(value, ",")
		}
		urls = append(urls, strings.TrimRight(url, ","))
	}
}

const whiteSpace = " \t\r\n\f"
