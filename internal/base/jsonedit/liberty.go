package jsonedit

import (
	"bytes"
	"encoding/json"
)

// Liberty is a way in which a file departs from plain JSON. Its text fits into a message.
type Liberty string

// The liberties.
const (
	ByteOrderMark Liberty = "a byte order mark"
	Comments      Liberty = "comments"
	LooseSyntax   Liberty = "trailing commas or JSON5 syntax"
)

// Liberties returns those that the document takes.
func (d *Document) Liberties() (taken []Liberty) {
	if d.prefix != "" {
		taken = append(taken, ByteOrderMark)
	}
	source := d.root.Pack()
	bare := token().ReplaceAllFunc(source, func(word []byte) []byte {
		if word[0] == '/' {
			return nil
		}
		return word
	})
	if !bytes.Equal(bare, source) {
		taken = append(taken, Comments)
	}
	if !json.Valid(bare) {
		taken = append(taken, LooseSyntax)
	}
	return taken
}
