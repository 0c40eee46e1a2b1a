package markdownlint

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
)

// edit replaces a span of the page. A rule offers edits only where they are
// certain: they say what the author meant, or leave the rendered page as it is.
type edit struct {
	page.Span
	text string
}

func replace(start, end int, text string) []edit {
	return []edit{{page.Span{Start: start, End: end}, text}}
}

// when returns the edits if they are certain, and else none.
func when(certain bool, edits []edit) []edit {
	if certain {
		return edits
	}
	return nil
}

// mendf is like reportf, for a fault that edits mend.
func (l *linter) mendf(offset int, edits []edit, format string, args ...any) {
	l.report(offset, checks.Finding{Message: fmt.Sprintf(format, args...)}, edits...)
}

// fix returns nil if there are no edits, or if one would touch what is not Markdown.
func (l *linter) fix(text string, edits []edit) *checks.Fix {
	if len(edits) == 0 {
		return nil
	}
	if l.hash == "" {
		l.hash = checks.Hash(l.Source)
	}
	fix := &checks.Fix{Text: text}
	for _, e := range edits {
		if e.Start > e.End || e.End > len(l.Source) || l.isOpaque(e.Start) ||
			!bytes.Equal(l.masked(e.Span), l.Source[e.Start:e.End]) {
			return nil
		}
		fix.Edits = append(fix.Edits, checks.Edit{File: l.Name, Hash: l.hash, Start: e.Start, End: e.End, Text: e.text})
	}
	return fix
}

// lineEnding returns the file's own.
func (d *document) lineEnding() string {
	if end := d.Line(1).End; end < len(d.Source) && d.Source[end] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// emptyLineAfter puts an empty line below a line, within the quotes that both
// its neighbours are in. It replaces the line's ending, so that two rules that
// want the same empty line do not add two.
func (d *document) emptyLineAfter(line int) []edit {
	marks := func(number int) string {
		text := d.masked(d.Line(number))
		return strings.TrimRight(string(text[:len(text)-len(bytes.TrimLeft(text, "> \t"))]), " \t")
	}
	prefix := marks(line)
	if below := marks(line + 1); d.is(line, inQuote) && d.is(line+1, inQuote) && (below != prefix || prefix == "") {
		return nil
	} else if len(below) < len(prefix) {
		prefix = below
	}
	end, next := d.Line(line).End, d.Line(line+1).Start
	ending := d.Text(page.Span{Start: end, End: next})
	return when(!d.is(line, inCode), replace(end, next, ending+prefix+ending))
}
