package markdownlint

import (
	"bytes"
	"fmt"
	"slices"
	"unicode"

	"golang.org/x/text/width"

	"github.com/gatepost/gatepost/checks/page"
)

// misfit is a pipe that breaks a style of table.
type misfit struct {
	offset int
	reason string
	edits  []edit
}

// columnStyle is MD060. Of the allowed styles, it reports by the one that a table is nearest to.
func columnStyle(l *linter) {
	want := l.params.text("style", "any")
	for table := range each[*page.Table](l.document, page.KindTable) {
		var nearest []misfit
		name := ""
		for _, style := range []string{"aligned", "compact", "tight"} {
			if want != "any" && want != style {
				continue
			}
			if found := l.misfits(table, style); name == "" || len(found) < len(nearest) {
				nearest, name = found, style
			}
		}
		for _, m := range nearest {
			l.mendf(m.offset, m.edits, "a pipe in %q %s, against the style %s", l.lineText(l.LineAt(m.offset)),
				m.reason, name)
		}
	}
}

func (l *linter) misfits(table *page.Table, style string) []misfit {
	if style == "aligned" {
		return l.unaligned(table.Rows)
	}
	var found []misfit
	if l.params.flag("aligned_delimiter", false) {
		found = l.unaligned(table.Rows[:2])
	}
	padding := ""
	if style == "compact" {
		padding = " "
	}
	for _, row := range table.Rows {
		for _, pipe := range l.pipes(row) {
			left := page.Span{Start: pipe - trailing(l.Source[row.Start:pipe]), End: pipe}
			right := page.Span{Start: pipe + 1, End: pipe + 1 + indent(l.Source[pipe+1:row.End])}
			for i, gap := range []page.Span{left, right} {
				if gap.End > row.Start && gap.Start < row.End && gap.End-gap.Start != len(padding) {
					reason := fmt.Sprintf("has %d spaces to its %s", gap.End-gap.Start, []string{"left", "right"}[i])
					// The gap of an empty cell is also that of the pipe before, and - | at the start would be a list.
					certain := (i == 1 || l.Source[gap.Start-1] != '|') && l.Source[gap.Start-1] != '\\' &&
						row.LeadingPipe
					found = append(found, misfit{pipe, reason, when(certain, replace(gap.Start, gap.End, padding))})
				}
			}
		}
	}
	return found
}

// pipes returns the offsets of the pipes that divide a row.
func (d *document) pipes(row page.Row) []int {
	var offsets []int
	for at := row.Start; at < row.End; at++ {
		switch d.Masked[at] {
		case '\\':
			at++
		case '|':
			offsets = append(offsets, at)
		}
	}
	return offsets
}

// unaligned returns the pipes that are not below one of the first row's.
func (d *document) unaligned(rows []page.Row) []misfit {
	var found []misfit
	var header []int
	for i, row := range rows {
		from, column, matched := d.Line(d.LineAt(row.Start)).Start, 0, 0
		for _, pipe := range d.pipes(row) {
			column, from = column+displayWidth(d.Source[from:pipe]), pipe
			if _, below := slices.BinarySearch(header, column); i == 0 {
				header = append(header, column)
			} else if below {
				matched++
			} else if matched < len(header) {
				found = append(found, misfit{offset: pipe, reason: "is not below one of the header"})
			}
		}
	}
	return found
}

// displayWidth returns the columns that text takes in an editor.
func displayWidth(text []byte) int {
	const joiner, asEmoji = '\u200D', '\uFE0F'
	total, last, joined := 0, 0, false
	for _, r := range bytes.Runes(text) {
		switch kind := width.LookupRune(r).Kind(); {
		case r == asEmoji:
			total, last = total+2-last, 2
		case joined, unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Cc), '🏻' <= r && r <= '🏿':
		case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
			total, last = total+2, 2
		default:
			total, last = total+1, 1
		}
		joined = r == joiner
	}
	return total
}
