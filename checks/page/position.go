package page

import (
	"bytes"
	"sort"
	"unicode/utf8"
)

// Pos is a place in a file. Line and Column count from 1, columns in characters.
type Pos struct{ Offset, Line, Column int }

// stride is the distance between stored character counts. It keeps the cost of
// a column constant, however long the line.
const stride = 512

type index struct {
	lineStarts []int
	// characters[i] is the number of characters before offset i*stride.
	characters []int
}

func newIndex(source []byte) *index {
	x := &index{lineStarts: make([]int, 0, bytes.Count(source, []byte{'\n'})+1), characters: []int{0}}
	offset := textStart(source)
	x.lineStarts = append(x.lineStarts, offset)
	for line := range bytes.Lines(source[offset:]) {
		if offset += len(line); line[len(line)-1] == '\n' {
			x.lineStarts = append(x.lineStarts, offset)
		}
	}
	for end, total := stride, 0; end <= len(source); end += stride {
		total += countCharacters(source[end-stride : end])
		x.characters = append(x.characters, total)
	}
	return x
}

// countCharacters counts first bytes, so text may be cut inside a character.
func countCharacters(text []byte) int {
	count := 0
	for _, b := range text {
		if utf8.RuneStart(b) {
			count++
		}
	}
	return count
}

// Pos returns the line and column of an offset.
func (p *Page) Pos(offset int) Pos {
	x := p.index()
	offset = min(max(offset, x.lineStarts[0]), len(p.Source))
	line := p.LineAt(offset)
	start := x.lineStarts[line-1]
	if offset-start < stride {
		return Pos{offset, line, 1 + countCharacters(p.Source[start:offset])}
	}
	before := func(at int) int { return x.characters[at/stride] + countCharacters(p.Source[at-at%stride:at]) }
	return Pos{offset, line, 1 + before(offset) - before(start)}
}

// LineAt returns the number of the line that holds an offset.
func (p *Page) LineAt(offset int) int {
	return max(1, sort.SearchInts(p.index().lineStarts, offset+1))
}

// LineCount returns the number of lines. A final line ending is followed by an
// empty line.
func (p *Page) LineCount() int { return len(p.index().lineStarts) }

// Line returns the span of a line without its ending. It is empty for a line
// that the file does not have.
func (p *Page) Line(number int) Span {
	starts := p.index().lineStarts
	switch {
	case number < 1:
		return Span{starts[0], starts[0]}
	case number > len(starts):
		return Span{len(p.Source), len(p.Source)}
	}
	span := Span{starts[number-1], len(p.Source)}
	if number < len(starts) {
		span.End = starts[number] - 1
	}
	if span.End > span.Start && p.Source[span.End-1] == '\r' {
		span.End--
	}
	return span
}
