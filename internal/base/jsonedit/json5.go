package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/internal/base/lazy"

	"github.com/tailscale/hujson"
)

// token matches a comment, a string in either kind of quotes, or a bare word.
var token = lazy.Regexp(`(?s)//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\\r?.)*"|'(?:[^'\\\n]|\\\r?.)*'|[\pL\pN_$+.-]+`)

// bareValue matches the words that JSON5 takes as values but JSON does not.
var bareValue = lazy.Regexp(`^[+-]?(?:Infinity|NaN|0[xX][[:xdigit:]]+|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)$`)

// parseJSON5 extends hujson, which knows comments and trailing commas, to the
// literals of JSON5. Each is parsed as a stand-in and then gets its spelling back.
func parseJSON5(source []byte) (hujson.Value, error) {
	var standard []byte
	spellings, done := map[int][]byte{}, 0
	for _, span := range token.Get().FindAllIndex(source, -1) {
		word := source[span[0]:span[1]]
		isKey := bytes.HasPrefix(bytes.TrimLeft(source[span[1]:], " \t\r\n"), []byte(":"))
		quoted := word[0] == '"' || word[0] == '\''
		if word[0] == '/' || !quoted && !isKey && !bareValue.Get().Match(word) {
			continue
		}
		standard = append(standard, source[done:span[0]]...)
		spellings[len(standard)] = word
		standard = append(standard, `"`+strings.Repeat(" ", max(len(word)-2, 0))+`"`...)
		done = span[1]
	}
	// hujson wants a line comment to end in a line break, which a last line may lack.
	root, err := hujson.Parse(append(append(standard, source[done:]...), '\n'))
	if err != nil {
		return root, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	root.AfterExtra = root.AfterExtra[:len(root.AfterExtra)-1]
	for value := range root.All() {
		if spelling, found := spellings[value.StartOffset]; found {
			value.Value = hujson.Literal(spelling)
		}
	}
	if !bytes.Equal(root.Pack(), source) { // A stand-in's quote has closed it.
		return root, errors.New("a string has no closing quote")
	}
	return root, nil
}

// decodeLiteral gives a bare key, or a number that JSON has no form for, as text.
func decodeLiteral(literal string) (value any) {
	if json.Unmarshal([]byte(literal), &value) == nil {
		return value
	}
	if literal[0] != '"' && literal[0] != '\'' {
		return literal
	}
	inner := literal[1 : len(literal)-1]
	if json.Unmarshal([]byte(`"`+escape.Get().ReplaceAllStringFunc(inner, standardEscape)+`"`), &value) != nil {
		return inner
	}
	return value
}

// escape matches whatever may be spelled otherwise in a JSON string.
var escape = lazy.Regexp(`(?s)\\x[[:xdigit:]]{2}|\\\r?.|["\t]`)

func standardEscape(match string) string {
	switch {
	case match[0] != '\\':
		return strings.TrimSuffix(strconv.Quote(match)[1:], `"`)
	case strings.HasSuffix(match, "\n"):
		return ""
	case match[1] == 'x':
		return `\u00` + match[2:]
	case strings.ContainsAny(match[1:], `"\/bfnrtu`):
		return match
	}
	return match[1:]
}
