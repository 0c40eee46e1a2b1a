package jsonedit

import (
	"bytes"
	"encoding/json"
)

// Extension is a way in which a file departs from plain JSON. Its text fits into a message.
type Extension string

// The extensions.
const (
	ByteOrderMark Extension = "a byte order mark"
	Comments      Extension = "comments"
	LooseSyntax   Extension = "trailing commas or JSON5 syntax"
)

// Extensions returns those that the document uses.
func (d *Document) Extensions() (used []Extension) {
	if d.prefix != "" {
		used = append(used, ByteOrderMark)
	}
	source := d.root.Pack()
	bare := token.Get().ReplaceAllFunc(source, func(word []byte) []byte {
		if word[0] == '/' {
			return nil
		}
		return word
	})
	if !bytes.Equal(bare, source) {
		used = append(used, Comments)
	}
	if !json.Valid(bare) {
		used = append(used, LooseSyntax)
	}
	return used
}
