package frontmatter

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cast"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/pagemeta"
	"github.com/gatepost/gatepost/checks/page"
)

// values judges the fields that Hugo converts to a type of its own.
func (r review) values() {
	if r.Front().Format == page.Org {
		return
	}
	for _, field := range r.Front().Fields {
		switch name := strings.ToLower(field.Key); {
		case name == "title", r.Hugo && isText(name):
			r.text(field)
		case !r.Hugo:
		case name == "draft", name == "headless":
			r.flag(field)
		case name == "weight":
			r.weight(field)
		case name == "tags", name == "categories":
			r.terms(field)
		case name == "url", name == "aliases":
			r.addresses(field)
		}
	}
}

func isText(name string) bool {
	switch name {
	case "linktitle", "description", "summary", "slug", "layout", "type":
		return true
	}
	return false
}

// written returns the value as the author typed it, without a comment.
func written(field page.Field) string {
	value, _, _ := strings.Cut(field.Written, " # ")
	return cmp.Or(fmt.Sprintf("%.80s", strings.TrimSpace(value)), pagemeta.Spell(field.Value))
}

func (r review) misread(field page.Field, severity checks.Severity, consequence, help string) {
	r.report(field.Pos, checks.Finding{
		Severity: severity,
		Key:      strings.ToLower(field.Key) + " " + written(field),
		Message:  fmt.Sprintf("%s is %#q, %s", field.Key, written(field), consequence),
		Help:     help,
	})
}

// assignment spells a key with a value in the page's format.
func (r review) assignment(field page.Field, value string) string {
	switch r.Front().Format {
	case page.TOML:
		return field.Key + " = " + value
	case page.JSON:
		return strconv.Quote(field.Key) + ": " + value
	}
	return field.Key + ": " + value
}

func (r review) text(field page.Field) {
	typed := written(field)
	read, err := cast.ToStringE(field.Value)
	help := "put the text in quotes: " + r.assignment(field, strconv.Quote(typed))
	_, isString := field.Value.(string)
	_, isFlag := field.Value.(bool)
	switch {
	case err != nil && !isEmpty(field.Value):
		if field.Written == "" {
			help = "give one piece of text, in quotes"
		}
		r.misread(field, checks.Error, "which is a list or a map, so the page has no "+field.Key, help)
	case field.Written == "", strings.HasPrefix(field.Written, "# "), isFlag, err != nil:
	case r.Front().Format == page.YAML && isCut(typed, read), !isString && field.Value != nil && read != typed &&
		typed[0] != '*':
		r.misread(field, checks.Warning, fmt.Sprintf("which is read as %.80q", read), help)
	}
}

// isCut reports whether YAML took part of plain text for a comment or a tag.
func isCut(typed, read string) bool {
	if strings.ContainsAny(typed[:1], `"'|>&*`) || strings.HasPrefix(typed, "!!") {
		return false
	}
	return typed[0] == '!' || typed[0] == '#' || strings.HasPrefix(typed, read+" #")
}

func (r review) flag(field page.Field) {
	if _, err := cast.ToBoolE(field.Value); err == nil || isEmpty(field.Value) {
		return
	}
	switch strings.ToLower(pagemeta.Spell(field.Value)) {
	case "no", "n", "off":
		r.misread(field, checks.Warning, "which is text and only by luck counts as false",
			"write "+r.assignment(field, "false"))
	default:
		r.misread(field, checks.Error, "which Hugo reads as false, so the page is published",
			"write "+r.assignment(field, "true")+", or false to publish it")
	}
}

func (r review) weight(field page.Field) {
	read := cast.ToInt(field.Value)
	meant, err := strconv.ParseFloat(strings.Trim(written(field), `"'`), 64)
	_, unreadable := cast.ToIntE(field.Value)
	if err == nil && meant != float64(read) || unreadable != nil && !isEmpty(field.Value) {
		r.misread(field, checks.Warning, fmt.Sprintf("which Hugo reads as %d", read),
			"write a whole number without a leading zero")
	}
}

func (r review) terms(field page.Field) {
	if text, _ := field.Value.(string); strings.Contains(text, ",") {
		terms := strings.Split(fmt.Sprintf("%.80s", text), ",")
		for i, term := range terms {
			terms[i] = strconv.Quote(strings.TrimSpace(term))
		}
		r.misread(field, checks.Warning, "which is one piece of text, not a list",
			"write "+r.assignment(field, "["+strings.Join(terms, ", ")+"]"))
	}
}

func (r review) addresses(field page.Field) {
	for _, address := range cast.ToStringSlice(field.Value) {
		if strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://") {
			r.report(field.Pos, checks.Finding{
				Key: "address " + address,
				Message: fmt.Sprintf("%s holds %.80q, but Hugo takes only paths here, and the build fails", field.Key,
					address),
				Help: "remove the scheme and host; to keep the address for a layout, use another key",
			})
		}
	}
}
