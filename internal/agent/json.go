package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
)

// Object is a decoded JSON object. Its getters return the zero value for a
// member that is missing or of another type, and work on a nil Object.
type Object map[string]any

// ParseObject decodes one JSON object of at most [event.MaxBytes]. Numbers keep
// all their digits. Each PowerShell pipe on the way may have added a byte order mark.
func ParseObject(data []byte) (Object, error) {
	if len(data) > event.MaxBytes {
		return nil, fmt.Errorf("the payload is larger than the limit of %d MiB", event.MaxBytes>>20)
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimLeft(data, "\uFEFF")))
	decoder.UseNumber()
	var value any
	switch err := decoder.Decode(&value); {
	case errors.Is(err, io.EOF):
		return nil, errors.New("the payload is empty")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("the payload is truncated JSON")
	case err != nil:
		return nil, fmt.Errorf("the payload is not JSON: %w", err)
	}
	object, ok := value.(map[string]any)
	if _, err := decoder.Token(); !ok || !errors.Is(err, io.EOF) {
		return nil, errors.New("the payload is not one JSON object")
	}
	return object, nil
}

// Has reports whether the member is present and not null.
func (o Object) Has(key string) bool { return o[key] != nil }

// Text returns the first of the members that is a non-empty string.
func (o Object) Text(keys ...string) string {
	for _, key := range keys {
		if text, _ := o[key].(string); text != "" {
			return text
		}
	}
	return ""
}

// Texts returns the strings in a list.
func (o Object) Texts(key string) []string {
	var texts []string
	for _, item := range o.List(key) {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// List returns a member that is a list.
func (o Object) List(key string) []any {
	list, _ := o[key].([]any)
	return list
}

// Object returns a member that is an object.
func (o Object) Object(key string) Object {
	object, _ := o[key].(map[string]any)
	return object
}

// Put sets a member, unless the text is empty.
func (o Object) Put(key, text string) Object {
	if text != "" {
		o[key] = text
	}
	return o
}

// Line returns the object as a line of JSON, or "" if it has no members.
func (o Object) Line() string {
	if len(o) == 0 {
		return ""
	}
	return AsText(o) + "\n"
}

// AsText returns text as it is, and any other decoded value as JSON.
func AsText(value any) string {
	if s, isText := value.(string); isText {
		return s
	}
	var encoded strings.Builder
	if err := text.JSONEncoder(&encoded, "").Encode(value); err != nil {
		panic(err) // Replies are made of decoded JSON, strings and plain structs.
	}
	return strings.TrimSuffix(encoded.String(), "\n")
}

// Refusal is a reply that stops a tool call three times over: clients differ in
// whether they heed the JSON, the text on standard error or the exit status.
func Refusal(body Object, reason string) Reply {
	return Reply{Stdout: body.Line(), Stderr: reason + "\n", Status: 2}
}
