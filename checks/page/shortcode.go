package page

import (
	"bytes"
	"strings"
)

// Shortcode is one call of a Hugo shortcode.
type Shortcode struct {
	Name string
	Pos  Pos
	Args []Arg
	// Markdown marks the {{% %}} form, whose output is rendered as Markdown.
	Markdown bool
	// Tag is the opening tag. Inner and Closing are zero without a closing tag.
	Tag, Inner, Closing Span
}

// Arg is an argument of a shortcode call.
type Arg struct {
	// Name is empty for a positional argument.
	Name string
	// Value is without its quotes.
	Value string
	// Pos is where the value starts.
	Pos Pos
}

// Shortcodes returns the calls in the body in the order of the file, nested
// ones included. Hugo runs them inside code and comments too, so only those
// written {{</* so */>}} are left out.
func (p *Page) Shortcodes() []Shortcode { return p.shortcodes() }

// Paired reports whether the call has a closing tag.
func (s Shortcode) Paired() bool { return s.Closing.End > 0 }

func (p *Page) readShortcodes() []Shortcode {
	calls, _ := p.scanShortcodes()
	return calls
}

// scanShortcodes returns the calls, and the tags that are no part of a call:
// escaped ones, and closing tags that close nothing.
func (p *Page) scanShortcodes() (calls []Shortcode, inert []Span) {
	open := map[string][]int{}
	scanner := tagScanner{page: p, at: p.BodyStart(), missing: map[string]bool{}}
	for {
		next, ok := scanner.next()
		if !ok {
			return calls, inert
		}
		waiting := open[next.Name]
		switch {
		case next.escaped, next.closes && len(waiting) == 0:
			inert = append(inert, next.Tag)
		case next.closes:
			call := &calls[waiting[len(waiting)-1]]
			call.Inner, call.Closing = Span{call.Tag.End, next.Tag.Start}, next.Tag
			open[next.Name] = waiting[:len(waiting)-1]
		default:
			if !next.closesItself {
				open[next.Name] = append(waiting, len(calls))
			}
			calls = append(calls, next.Shortcode)
		}
	}
}

type tag struct {
	Shortcode
	escaped, closes, closesItself bool
}

// tagScanner reads each byte once. A tag that does not end is left as text.
type tagScanner struct {
	page *Page
	at   int
	// missing holds the terminators that the rest of the file is known to lack.
	missing map[string]bool
}

func (s *tagScanner) rest() []byte { return s.page.Source[s.at:] }

func (s *tagScanner) take(prefix string) bool {
	found := bytes.HasPrefix(s.rest(), []byte(prefix))
	if found {
		s.at += len(prefix)
	}
	return found
}

// skipPast moves behind the next terminator, if there is one.
func (s *tagScanner) skipPast(terminator string) bool {
	if !s.missing[terminator] {
		if i := bytes.Index(s.rest(), []byte(terminator)); i >= 0 {
			s.at += i + len(terminator)
			return true
		}
		s.missing[terminator] = true
	}
	return false
}

func (s *tagScanner) skipSpace() {
	s.at = len(s.page.Source) - len(bytes.TrimLeft(s.rest(), " \t\r\n"))
}

func (s *tagScanner) next() (tag, bool) {
	for s.skipPast("{{") {
		start, right := s.at-len("{{"), ">}}"
		if s.take("%") {
			right = "%}}"
		} else if !s.take("<") {
			s.at--
			continue
		}
		found := tag{Shortcode: Shortcode{Markdown: right == "%}}"}, escaped: s.take("/*")}
		if found.escaped && s.skipPast("*/"+right) || !found.escaped && s.readCall(&found, right) {
			found.Tag, found.Pos = Span{start, s.at}, s.page.Pos(start)
			return found, true
		}
	}
	return tag{}, false
}

func (s *tagScanner) readCall(found *tag, right string) bool {
	s.skipSpace()
	found.closes = s.take("/")
	s.skipSpace()
	found.Name = s.word(right, "\"`")
	for found.Name != "" {
		s.skipSpace()
		if found.closesItself = s.take("/" + right); found.closesItself || s.take(right) {
			return true
		}
		if s.take("/ ") {
			s.skipSpace()
			found.closesItself = true
			return s.take(right)
		}
		arg, ok := s.value(right, "=")
		if s.skipSpace(); ok && s.take("=") {
			name := arg.Value
			s.skipSpace()
			arg, ok = s.value(right, "")
			arg.Name = name
		}
		if !ok {
			break
		}
		found.Args = append(found.Args, arg)
	}
	return false
}

// word reads up to white space, one of stops, or the start or end of a tag.
func (s *tagScanner) word(right, stops string) string {
	start := s.at
	for ; s.at < len(s.page.Source); s.at++ {
		rest := s.rest()
		if rest[0] <= ' ' || strings.IndexByte(stops, rest[0]) >= 0 ||
			bytes.HasPrefix(rest, []byte(right)) || bytes.HasPrefix(rest, []byte("{{")) {
			break
		}
	}
	return s.page.Text(Span{start, s.at})
}

func (s *tagScanner) value(right, stops string) (arg Arg, ok bool) {
	start := s.at
	switch {
	case s.take("`"):
		start++
		if ok = s.skipPast("`"); ok {
			arg.Value = s.page.Text(Span{start, s.at - 1})
		}
	case s.take(`"`):
		start++
		if ok = s.skipQuoted(); ok {
			arg.Value = strings.ReplaceAll(s.page.Text(Span{start, s.at - 1}), `\"`, `"`)
		}
	default:
		arg.Value = s.word(right, stops)
		ok = arg.Value != ""
	}
	arg.Pos = s.page.Pos(start)
	return arg, ok
}

// skipQuoted moves behind the closing quote, which must be on the same line.
func (s *tagScanner) skipQuoted() bool {
	for s.at < len(s.page.Source) && s.rest()[0] != '\n' {
		if s.take(`"`) {
			return true
		}
		if !s.take(`\"`) {
			s.at++
		}
	}
	return false
}
