package schedule

import (
	"bytes"
	"fmt"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gatepost/gatepost/checks/checktest"
)

// Every calendar below gives 4 March for the first page and 25 March for the second.
const calendarPages = `
-- posts/café.md --
---
title: Coffee, at last
date: 2026-03-04
---
-- posts/b.md --
---
title: B
date: 2026-03-26 # want "says 2026-03-25;"
---
`

func TestCalendarsAsTheyAreSaved(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("file\tdate\r\ncafé\t2026-03-04\r\nb\t2026-03-25\r\n")
	for name, content := range map[string]string{
		"plain.csv":      "file,date\nposts/café.md,2026-03-04\nposts/b.md,2026-03-25",
		"excel.csv":      "\uFEFFsep=;\r\nPlan, spring;;\r\n;;\r\nNotes;Publish Date (UTC);File name\r\n\"a;\nb\";04.03.2026;posts\\café.md\r\n;;\r\n;25.03.2026;B.MD\r\n",
		"tabs.tsv":       "Slug\tOwner\tScheduled\ncafe\u0301\t\t4 Mar 26\nb\t\tWednesday, March 25th, 2026",
		"unicode.txt":    utf16,
		"mac.csv":        "path, date\rcafé, 3/4/2026 0:00\rb, 3/25/2026 12:00:00 AM",
		"day-first.csv":  "title,due,date\n\"Coffee, at last\",2020-01-01,04/03/2026\nB,2020-01-01,25/03/2026",
		"serial.csv":     "url|date\n/posts/café/|46085\n/posts/b/|46106",
		"pairs.yaml":     "\uFEFFposts/café.md: 2026-03-04\r\nb: 2026/3/25\r\n",
		"by-day.yml":     "2026-03-04: café\n2026-03-25: [a, b]",
		"list.yaml":      "title: Plan\nposts:\n  - {Path: café, Date: 2026-03-04}\n  - title: B\n    publish_date: 2026-03-25",
		"keyed.yaml":     "café: {date: 2026-03-04, owner: A}\n2026-03-25: {slug: b}",
		"calendar.json":  `[{"slug": "café", "date": "2026-03-04"}, {"slug": "b", "date": "2026-03-25"}]`,
		"documents.yaml": "---\ncafé: 2026-03-04\n---\nb: 2026-03-25",
	} {
		t.Run(name, func(t *testing.T) {
			checktest.RunText(t, Check, calendarPages, checktest.Options("file: "+name), checktest.Overlay(map[string][]byte{name: []byte(content)}))
		})
	}
}

func TestCalendarsThatCannotBeRead(t *testing.T) {
	bomb := bytes.NewBufferString("a0: &a0 [x]\n")
	for i := range 30 {
		fmt.Fprintf(bomb, "a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	for _, test := range []struct{ name, content, want string }{
		{"a.csv", "file,date\n\na,03/04/2026", `a\.csv:3: "03/04/2026" can be read in more than one way; .*date_order`},
		{"a.csv", "file,date\na,03/04/2026\nb,13/04/2026\nc,04/13/2026", `a\.csv:2: "03/04/2026" can be read`},
		{"a.csv", "file,date\na,2026-02-30", `a\.csv:2: "2026-02-30" names a day`},
		{"a.csv", "a,2026-03-04", "no header row"},
		{"a.csv", "file,date\ncaf\xe9,2026-03-04", "line 2 is not UTF-8"},
		{"a.xlsx", "PK", "save the sheet as CSV"},
		{"a.yaml", "a: [", "a.yaml: yaml: line"},
		{"a.yaml", bomb.String(), "aliases are expanded"},
		{"a.yaml", "a: &a [*a]", "aliases are expanded"},
	} {
		checktest.RunText(t, Check, "-- a.md --\n---\ndate: 2026-03-04\n---\n-- "+test.name+" --\n"+test.content,
			checktest.Options("file: "+test.name), checktest.WantError(test.want))
	}
}

func TestDateOrder(t *testing.T) {
	checktest.RunText(t, Check, "-- a.md --\n---\ndate: 2026-03-04 # want `says 2026-04-03`\n---\n-- a.csv --\nfile,date\na,03/04/2026",
		checktest.Options("{file: a.csv, date_order: day_first}"))
}
