package page

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/tidwall/gjson"
)

func (p *Page) readJSON(data Span) ([]Field, *Fault) {
	text := p.Source[data.Start:data.End]
	if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
		offset := data.Start
		if located, ok := errors.AsType[*json.SyntaxError](err); ok {
			// A comma too many or too few stands before the character that gives it away.
			offset += max(0, len(bytes.TrimSpace(text[:max(0, located.Offset-1)]))-1)
		}
		return nil, &Fault{Syntax, p.Pos(offset), err.Error()}
	}
	var fields []Field
	gjson.ParseBytes(text).ForEach(func(key, raw gjson.Result) bool {
		var value any
		_ = json.Unmarshal([]byte(raw.Raw), &value) // Only a number out of range fails, and stays nil.
		fields = append(fields, Field{Key: key.Str, Pos: p.Pos(data.Start + key.Index), Value: value})
		return true
	})
	return fields, nil
}
