package wire

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gatepost/gatepost/checks"
)

// escapeBase is the start of 256 private characters. They stand for the bytes
// of a file's name that are not UTF-8, which JSON would lose.
const escapeBase = 0x10FE00

// Escape returns a name that JSON can carry.
func Escape(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	var escaped strings.Builder
	for i, c := range name {
		if c == utf8.RuneError && !strings.HasPrefix(name[i:], string(utf8.RuneError)) {
			c = escapeBase + rune(name[i])
		}
		escaped.WriteRune(c)
	}
	return escaped.String()
}

// Unescape undoes [Escape].
func Unescape(name string) string {
	isEscape := func(c rune) bool { return c&^0xFF == escapeBase }
	if !strings.ContainsFunc(name, isEscape) {
		return name
	}
	var plain []byte
	for _, c := range name {
		if isEscape(c) {
			plain = append(plain, byte(c))
		} else {
			plain = utf8.AppendRune(plain, c)
		}
	}
	return string(plain)
}

// MapNames replaces each file's name. It changes nothing that a copy of the request shares.
func (r *Request) MapNames(convert func(string) string) {
	name := func(name *string) *string { return name }
	r.Files, r.Earlier = mapNames(r.Files, name, convert), mapNames(r.Earlier, name, convert)
	r.Change = mapNames(r.Change, func(c *Changed) *string { return &c.Path }, convert)
	r.Change = mapNames(r.Change, func(c *Changed) *string { return &c.From }, convert)
	r.Overlay, r.Past = mapKeys(r.Overlay, convert), mapKeys(r.Past, convert)
}

func mapKeys(files map[string][]byte, convert func(string) string) map[string][]byte {
	if files == nil {
		return nil
	}
	converted := make(map[string][]byte, len(files))
	for name, content := range files {
		converted[convert(name)] = content
	}
	return converted
}

// MapNames replaces each file's name. It changes nothing that a copy of the response shares.
func (r *Response) MapNames(convert func(string) string) {
	name := func(name *string) *string { return name }
	r.Examined, r.Used = mapNames(r.Examined, name, convert), mapNames(r.Used, name, convert)
	r.Pages = mapNames(r.Pages, func(p *Page) *string { return &p.File }, convert)
	r.Rendered = mapNames(r.Rendered, func(p *Rendered) *string { return &p.File }, convert)
	r.Links = mapNames(r.Links, func(l *Link) *string { return &l.File }, convert)
	r.Findings = mapNames(r.Findings, func(f *checks.Finding) *string { return &f.File }, convert)
}

func mapNames[T any](items []T, name func(*T) *string, convert func(string) string) []T {
	items = slices.Clone(items)
	for i := range items {
		*name(&items[i]) = convert(*name(&items[i]))
	}
	return items
}
