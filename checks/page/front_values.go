package page

import (
	"fmt"
	"math"
	"time"

	"github.com/gatepost/gatepost/internal/base/lazy"
)

// Values returns the fields as JSON would hold them: dates become text.
func (f *FrontMatter) Values() map[string]any {
	values := make(map[string]any, len(f.Fields))
	for _, field := range f.Fields {
		values[field.Key] = plainValue(field.Value)
	}
	return values
}

func plainValue(value any) any {
	switch value := value.(type) {
	case map[string]any:
		plain := make(map[string]any, len(value))
		for key, item := range value {
			plain[key] = plainValue(item)
		}
		return plain
	case []any:
		plain := make([]any, len(value))
		for i, item := range value {
			plain[i] = plainValue(item)
		}
		return plain
	case time.Time:
		return value.Format(time.RFC3339Nano)
	case float64:
		if math.IsInf(value, 0) || math.IsNaN(value) {
			return fmt.Sprint(value)
		}
	case fmt.Stringer: // TOML's local dates and times.
		return value.String()
	}
	return value
}

var keyAfterDelimiter = lazy.Regexp(`^\s*(?:---|\+\+\+|\{)\s*(?:#.*\s*)*"?[\w-]+"?\s*[:=]`)

// MeansFrontMatter reports whether the file opens with a delimiter and a key.
// Hugo also takes a list or a rule at the top for front matter; nothing else does.
func (p *Page) MeansFrontMatter() bool {
	top := p.Source[textStart(p.Source):]
	return keyAfterDelimiter.Get().Match(top[:min(len(top), 4096)])
}
