package frontmatter

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/pagemeta"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/checks/site"
)

// keys judges the names of the fields.
func (r review) keys() {
	if !r.Hugo || r.Front().Format == page.Org {
		return
	}
	seen := make(map[string]page.Field, len(r.Front().Fields))
	for _, field := range r.Front().Fields {
		name := strings.ToLower(field.Key)
		if first, repeated := seen[name]; repeated && !reflect.DeepEqual(first.Value, field.Value) {
			r.report(field.Pos, checks.Finding{
				Key: "repeated " + name,
				Message: fmt.Sprintf("%s is %q, but %s on line %d is %q; "+
					"Hugo ignores the case of keys and silently drops one",
					field.Key, pagemeta.Spell(field.Value), first.Key, first.Pos.Line, pagemeta.Spell(first.Value)),
				Help: "keep one of the two",
			})
		}
		seen[name] = field
	}
	for _, field := range r.Front().Fields {
		meant := meantKey(field)
		if _, set := seen[strings.ToLower(meant)]; meant != "" && !set && !r.isDateKey(field.Key) {
			r.report(field.Pos, checks.Finding{
				Severity: checks.Warning,
				Key:      "key " + field.Key,
				Message: fmt.Sprintf("Hugo does not know the key %q, so it does not set the page's %s", field.Key,
					meant),
				Help: fmt.Sprintf("did you mean %s?", meant),
			})
		}
	}
}

func (r review) isDateKey(key string) bool {
	keys := r.Settings.DateKeys
	return slices.Contains(slices.Concat(keys.Date, keys.PublishDate, keys.Lastmod, keys.ExpiryDate),
		strings.ToLower(key))
}

// meantKey returns the key of Hugo's that a field's key is a slip for.
func meantKey(field page.Field) string {
	joined := strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(field.Key))
	switch joined {
	case "publishdate", "pubdate", "publisheddate", "publishedat":
		return "publishDate"
	case "expirydate", "expiredate", "expirationdate", "unpublishdate":
		return "expiryDate"
	case "lastmod", "lastmodified":
		return "lastmod"
	case "linktitle":
		return "linkTitle"
	case "translationkey":
		return "translationKey"
	case "alias":
		if strings.Contains(fmt.Sprint(field.Value), "/") {
			return "aliases"
		}
	case "isdraft", "drafts", "darft", "drfat":
		return "draft"
	case "titel", "tittle", "tilte":
		return "title"
	case "descripton", "desciption", "decription", "discription": //nolint:misspell // The slips are the point.
		return "description"
	case "wieght", "weigth":
		return "weight"
	}
	return ""
}

// required reports the fields that the page lacks.
func (r review) required(names []string) {
	if r.State == site.Resource {
		return
	}
	for _, name := range names {
		if r.has(strings.ToLower(name)) {
			continue
		}
		finding := checks.Finding{
			Key:     "required " + name,
			Message: fmt.Sprintf("the required field %q is missing", name),
			Help:    fmt.Sprintf("set %s in the front matter at the top of the file", name),
		}
		at := page.Pos{Line: 1}
		if field, present := r.Front().Field(name); present {
			at, finding.Message = field.Pos, fmt.Sprintf("the required field %q is empty", name)
		}
		r.report(at, finding)
	}
}

func (r review) has(name string) bool {
	own := make(map[string]any, len(r.Front().Fields))
	for _, field := range r.Front().Fields {
		own[field.Key] = field.Value
	}
	short := strings.TrimPrefix(name, "params.")
	if isSet(own, short) || isSet(own, "params."+short) {
		return true
	}
	if _, present := r.Front().Field(short); present {
		return false
	}
	switch name {
	case "date":
		return r.Date.IsSet() || len(r.BadDates) > 0
	case "publishdate":
		return r.PublishDate.IsSet() && r.PublishDate != r.Date
	case "lastmod":
		return r.Lastmod.IsSet() && r.Lastmod != r.Date
	case "expirydate":
		return r.ExpiryDate.IsSet()
	case "draft": // Hugo gives every page this parameter.
		return r.Draft
	}
	top, _, _ := strings.Cut(short, ".")
	_, overridden := r.Front().Field(top)
	return r.Resolved != nil && !overridden && slices.Contains(r.Resolved.Inherited, top)
}

// isSet reports whether a dotted name leads to a value that is not empty.
func isSet(values map[string]any, name string) bool {
	first, rest, _ := strings.Cut(name, ".")
	for key, value := range values {
		nested, _ := value.(map[string]any)
		if strings.EqualFold(key, name) && !isEmpty(value) ||
			rest != "" && strings.EqualFold(key, first) && isSet(nested, rest) {
			return true
		}
	}
	return false
}

func isEmpty(value any) bool {
	switch value := value.(type) {
	case string:
		return strings.TrimSpace(value) == ""
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	}
	return value == nil
}
