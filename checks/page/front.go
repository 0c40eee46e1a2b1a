package page

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// MaxFrontMatterBytes is the size of the largest front matter that is parsed.
const MaxFrontMatterBytes = 1 << 20

// maxKeys bounds the YAML and TOML parsers, which take quadratic time in keys.
const maxKeys = 10_000

func tooManyKeys() string {
	return fmt.Sprintf("the front matter has more than the limit of %d keys", maxKeys)
}

// Format is a language of front matter. It is empty when a page has none.
type Format string

// The formats that Hugo reads.
const (
	YAML Format = "YAML"
	TOML Format = "TOML"
	JSON Format = "JSON"
	Org  Format = "Org"
)

// FrontMatter is a page's settings, decoded by the libraries that Hugo uses.
type FrontMatter struct {
	Format Format
	// Fields are the top-level keys in the order of the file.
	Fields []Field
	// Fault is set, and Fields is empty, if the block cannot be read.
	Fault *Fault
}

// Field is a top-level key and its value.
type Field struct {
	// Key is spelled as in the file. Hugo ignores its case.
	Key string
	Pos Pos
	// Value is a string, bool, number, date, []any, map[string]any or nil.
	Value any
	// Written is what follows the key and its separator on the key's line,
	// quotes and comment included. It is empty in JSON.
	Written string
}

// Fault is the reason why front matter cannot be read.
type Fault struct {
	Kind    FaultKind
	Pos     Pos
	Message string
}

// FaultKind classifies a [Fault]. All but PastLimit stop a Hugo build.
type FaultKind int

// The kinds of fault.
const (
	// Syntax is a block that does not parse.
	Syntax FaultKind = iota
	// Unclosed is an opening delimiter without a closing one.
	Unclosed
	// FalseStart is a body whose first character Hugo takes for a delimiter.
	FalseStart
	// PastLimit is a block that is too large or too intricate to be parsed.
	PastLimit
)

// Front returns the front matter. It is never nil.
func (p *Page) Front() *FrontMatter { return p.front() }

// Field returns the last field with the given key, in any letter case.
func (f *FrontMatter) Field(key string) (Field, bool) {
	for _, field := range slices.Backward(f.Fields) {
		if strings.EqualFold(field.Key, key) {
			return field, true
		}
	}
	return Field{}, false
}

func (p *Page) readFront() *FrontMatter {
	found := locate(p.Source)
	front := &FrontMatter{Format: found.format, Fault: found.fault}
	switch {
	case found.fault != nil:
		front.Fault.Pos = p.Pos(found.start)
	case found.data.End-found.data.Start > MaxFrontMatterBytes:
		message := fmt.Sprintf("the front matter is larger than the limit of %d MiB", MaxFrontMatterBytes>>20)
		front.Fault = &Fault{PastLimit, p.Pos(found.start), message}
	case found.format == YAML:
		front.Fields, front.Fault = p.readYAML(found.data)
	case found.format == TOML:
		front.Fields, front.Fault = p.readTOML(found.data)
	case found.format == JSON:
		front.Fields, front.Fault = p.readJSON(found.data)
	case found.format == Org:
		front.Fields = p.readOrg(found.data)
	}
	return front
}

// maxWritten bounds Field.Written, so that many keys on one line stay cheap.
const maxWritten = 1024

func (p *Page) newField(key string, offset int, separator string, value any) Field {
	pos := p.Pos(offset)
	end := min(max(p.Line(pos.Line).End, pos.Offset), pos.Offset+maxWritten)
	_, written, _ := bytes.Cut(p.Source[min(pos.Offset+len(key), end):end], []byte(separator))
	return Field{Key: key, Pos: pos, Value: value, Written: string(bytes.TrimSpace(written))}
}

func (p *Page) readOrg(data Span) []Field {
	var fields []Field
	offset := data.Start
	for line := range strings.Lines(p.Text(data)) {
		if key, value, ok := strings.Cut(line[len("#+"):], ":"); ok {
			fields = append(fields, p.newField(key, offset+len("#+"), ":", strings.TrimSpace(value)))
		}
		offset += len(line)
	}
	return fields
}

// offsetIn converts a parser's line and column, counted from 1 within data.
func (p *Page) offsetIn(data Span, line, column int) int {
	span := p.Line(min(p.LineAt(data.Start)+max(line, 1)-1, p.LineAt(data.End-1)))
	return min(max(span.Start, data.Start)+max(column, 1)-1, span.End)
}
