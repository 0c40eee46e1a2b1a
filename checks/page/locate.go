package page

import (
	"bytes"
	"fmt"
)

// block is where the front matter stands.
type block struct {
	format Format
	// start is the offset of the opening delimiter, and body the offset after
	// the closing one.
	start, body int
	data        Span
	// fault has no position yet: it is always at start.
	fault *Fault
}

// locate follows Hugo: the first character that is not white space decides.
func locate(source []byte) block {
	start := len(source) - len(bytes.TrimLeft(source, byteOrderMark+" \t\r\n"))
	rest, none := source[start:], block{start: start, body: textStart(source)}
	var found block
	switch {
	case bytes.HasPrefix(rest, []byte("---")):
		found = locateDelimited(source, start, YAML)
	case bytes.HasPrefix(rest, []byte("+++")):
		found = locateDelimited(source, start, TOML)
	case bytes.HasPrefix(rest, []byte("#+")):
		found = locateOrg(source, start)
	case opensObject(rest):
		found = locateJSON(source, start)
	case len(rest) > 0 && bytes.ContainsAny(rest[:1], "-+{"):
		found.fault = &Fault{Kind: FalseStart,
			Message: fmt.Sprintf("a leading %q is taken for the start of front matter", rest[:1])}
	default:
		return none
	}
	if found.fault != nil {
		none.format, none.fault = found.format, found.fault
		return none
	}
	return found
}

// opensObject tells JSON from a shortcode or a template tag.
func opensObject(text []byte) bool {
	return len(text) > 0 && text[0] == '{' && (len(text) == 1 || !bytes.ContainsAny(text[1:2], "{%"))
}

func locateDelimited(source []byte, start int, format Format) block {
	delimiter := source[start : start+3]
	data := afterLineEnding(source, start+3)
	for at := start + 3; ; {
		next := bytes.IndexAny(source[at:], "\r\n")
		if next < 0 {
			return block{format: format,
				fault: &Fault{Kind: Unclosed, Message: fmt.Sprintf("the front matter has no closing %s", delimiter)}}
		}
		if at += next + 1; bytes.HasPrefix(source[at:], delimiter) {
			return block{format: format, start: start, data: Span{data, at}, body: afterLineEnding(source, at+3)}
		}
	}
}

func locateJSON(source []byte, start int) block {
	depth, quoted := 0, false
	for at := start; at < len(source); at++ {
		switch c := source[at]; {
		case c == '\\':
			at++
		case c == '"':
			quoted = !quoted
		case c == '{' && !quoted:
			depth++
		case c == '}' && !quoted:
			if depth--; depth == 0 {
				return block{format: JSON, start: start, data: Span{start, at + 1}, body: afterLineEnding(source, at+1)}
			}
		}
	}
	return block{format: JSON, fault: &Fault{Kind: Unclosed, Message: "the front matter has no closing }"}}
}

func locateOrg(source []byte, start int) block {
	end := start
	for line := range bytes.Lines(source[start:]) {
		if !bytes.HasPrefix(line, []byte("#+")) {
			break
		}
		end += len(line)
	}
	return block{format: Org, start: start, data: Span{start, end}, body: end}
}

func afterLineEnding(source []byte, at int) int {
	for _, c := range []byte("\r\n") {
		if at < len(source) && source[at] == c {
			at++
		}
	}
	return at
}

// BodyStart returns the offset at which the text after the front matter begins.
// It does not parse the front matter.
func (p *Page) BodyStart() int { return locate(p.Source).body }
