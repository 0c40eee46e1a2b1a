package inspect

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
)

// replaceAt returns the fix that replaces text, if the file has it at that offset.
func replaceAt(file *page.Page, offset int, old, now string) *checks.Fix {
	if old == "" || !bytes.HasPrefix(file.Source[offset:], []byte(old)) {
		return nil
	}
	edit := checks.Edit{File: file.Name, Hash: checks.Hash(file.Source), Start: offset, End: offset + len(old),
		Text: now}
	return &checks.Fix{Text: "write " + now, Edits: []checks.Edit{edit}}
}

// listStart matches a key and what follows it up to a list's first item, in
// brackets or, with its indentation, on the next line.
var listStart = regexp.MustCompile(`^[^:=\n]*[:=]\s*(?:(\[)\s*(\])?|\n([ \t]*)- )`)

// addAlias returns the edit that adds an alias to a page's front matter. It
// fails unless the result reads as the same front matter with that alias.
func addAlias(p *page.Page, alias string) (checks.Edit, bool) {
	newline, quoted := "\n", strconv.Quote(alias)
	if bytes.Contains(p.Source[:p.BodyStart()], []byte("\r\n")) {
		newline = "\r\n"
	}
	edit := checks.Edit{File: p.Name, Hash: checks.Hash(p.Source)}
	front := p.Front()
	switch field, found := front.Field("aliases"); {
	case found:
		match := listStart.FindSubmatchIndex(p.Source[field.Pos.Offset:p.BodyStart()])
		switch {
		case match == nil:
			return edit, false
		case match[4] >= 0:
			edit.Start, edit.Text = match[3], quoted
		case match[2] >= 0:
			edit.Start, edit.Text = match[3], quoted+", "
		default:
			indent := p.Source[field.Pos.Offset:][match[6]:match[7]]
			edit.Start, edit.Text = match[6], fmt.Sprintf("%s- %s%s", indent, quoted, newline)
		}
		edit.Start += field.Pos.Offset
	case front.Format == page.YAML:
		edit.Start = p.Line(p.LineAt(p.BodyStart() - 1)).Start
		edit.Text = "aliases: [" + quoted + "]" + newline
	case front.Format == page.TOML: // Further down, the key might fall into a table.
		edit.Start, edit.Text = p.Line(2).Start, "aliases = ["+quoted+"]"+newline
	case front.Format == page.JSON:
		edit.Start, edit.Text = bytes.IndexByte(p.Source, '{')+1, newline+`  "aliases": [`+quoted+"],"
	case front.Format == "" && page.IsMarkdown(p.Name):
		edit.Start, edit.Text = p.Line(1).Start,
			strings.Join([]string{"---", "aliases: [" + quoted + "]", "---", ""}, newline)
	default:
		return edit, false
	}
	edit.End = edit.Start
	edited := page.New(p.Name, slices.Concat(p.Source[:edit.Start], []byte(edit.Text), p.Source[edit.Start:]))
	return edit, addsOnly(front, edited.Front(), alias)
}

func addsOnly(before, after *page.FrontMatter, alias string) bool {
	want := []any{alias}
	for _, field := range before.Fields {
		if strings.EqualFold(field.Key, "aliases") {
			others, _ := field.Value.([]any)
			want = append(want, others...)
		} else if now, _ := after.Field(field.Key); !reflect.DeepEqual(now.Value, field.Value) {
			return false
		}
	}
	got, _ := after.Field("aliases")
	return before.Fault == nil && reflect.DeepEqual(got.Value, want)
}
