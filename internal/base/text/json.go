package text

import (
	"encoding/json"
	"io"
)

// JSONEncoder returns an encoder that leaves <, > and & as they are, since people
// read and search its output. With no indent, each value takes one line.
func JSONEncoder(w io.Writer, indent string) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder
}
