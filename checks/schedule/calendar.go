package schedule

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/spf13/cast"
	"golang.org/x/text/unicode/norm"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/loosedate"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/checks/site"
	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/base/text"
)

const maxCalendarBytes = 8 << 20

// calendar asks for the date in a page's row.
type calendar struct {
	name  string
	order loosedate.Order
	// A page is looked up by its title only if no row has its name.
	byPage, byTitle map[string][]row
}

// row is one entry of a calendar, as written.
type row struct {
	line          int
	pages, titles []string
	date, clock   string
}

func readCalendar(tree *checks.Tree, name string, order loosedate.Order) (*calendar, error) {
	content, err := tree.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("read the calendar: %w", err)
	}
	if len(content) > maxCalendarBytes {
		return nil, fmt.Errorf("%s: the calendar is larger than the limit of %d MiB", name, maxCalendarBytes>>20)
	}
	content = text.UTF8(content)
	var rows []row
	switch strings.ToLower(path.Ext(name)) {
	case ".yaml", ".yml", ".json":
		rows, err = yamlRows(content)
	case ".xlsx", ".xls", ".ods", ".numbers":
		err = errors.New("a workbook cannot be read; save the sheet as CSV")
	default:
		rows, err = csvRows(content)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return newCalendar(name, rows, order), nil
}

func newCalendar(name string, rows []row, order loosedate.Order) *calendar {
	c := &calendar{name: name, order: order, byPage: map[string][]row{}, byTitle: map[string][]row{}}
	proven := map[loosedate.Order]bool{}
	for _, r := range rows {
		for _, cell := range r.pages {
			c.byPage[pageKey(cell)] = append(c.byPage[pageKey(cell)], r)
		}
		for _, title := range r.titles {
			c.byTitle[fold(title)] = append(c.byTitle[fold(title)], r)
		}
		if date, err := loosedate.Parse(r.date, "", time.UTC); err == nil && date.Order != "" {
			proven[date.Order] = true
		}
	}
	// One date such as 25/03/2026 shows how the whole column is written.
	if order == "" && len(proven) == 1 {
		c.order = loosedate.MonthFirst
		if proven[loosedate.DayFirst] {
			c.order = loosedate.DayFirst
		}
	}
	return c
}

// fold removes the differences that typing and saving make to text.
func fold(text string) string {
	text = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`).Replace(text)
	return norm.NFC.String(strings.ToLower(strings.Join(strings.Fields(text), " ")))
}

// pageKey reduces a path, a slug or a URL to a path without an extension.
func pageKey(cell string) string {
	if address, err := url.Parse(cell); err == nil && address.Host != "" {
		cell = address.Path
	}
	key := path.Clean("/" + fold(fspath.Slashed(cell)))
	if page.IsContent(key) {
		key = strings.TrimSuffix(key, path.Ext(key))
	}
	return strings.Trim(strings.TrimSuffix(strings.TrimSuffix(key, "/index"), "/_index"), "/")
}

// names returns what a row may call the page, most exact first.
func (e entry) names() []string {
	var names []string
	addEndings := func(name string) {
		for rest, more := pageKey(name), true; more; _, rest, more = strings.Cut(rest, "/") {
			names = append(names, rest)
		}
	}
	addEndings(e.Name)
	if e.Resolved != nil && e.Resolved.URL != "" {
		names = append(names, pageKey(e.Resolved.URL))
	}
	if slug, set := e.Front().Field("slug"); set {
		names = append(names, pageKey(cast.ToString(slug.Value)))
	}
	addEndings(path.Join(path.Dir(e.Name), e.Stem())) // A translation follows its original.
	return append(names, pageKey(datedName.Get().ReplaceAllString(e.BaseName(), "")))
}

func (c *calendar) rowsOf(e entry) []row {
	for _, name := range e.names() {
		if rows := c.byPage[name]; len(rows) > 0 && name != "" {
			return rows
		}
	}
	title, _ := e.Front().Field("title")
	return c.byTitle[fold(cast.ToString(title.Value))]
}

func (c *calendar) judge(e entry) error {
	var source, wanted string
	var unreadable error
	for _, r := range c.rowsOf(e) {
		if r.date == "" {
			continue
		}
		date, err := loosedate.Parse(r.date+" "+r.clock, c.order, e.zone)
		if err != nil {
			unreadable = c.explain(r, err)
			continue
		}
		// Spreadsheets add 00:00:00 to a day, and programs add Z as well.
		if hour, minute, _ := date.Time.Clock(); hour+minute == 0 {
			date.HasClock, date.HasOffset = false, false
		}
		if e.Date.IsSet() && e.fallsOn(date) {
			return nil
		}
		source, wanted = fmt.Sprintf("line %d of %s says", r.line, c.name), date.String()
	}
	switch {
	case unreadable != nil:
		return unreadable
	case wanted == "":
		c.reportUnlisted(e)
	case e.dated(source, wanted):
		e.mismatch("calendar", source, wanted)
	}
	return nil
}

// fallsOn compares minutes if both sides have a time, and otherwise days.
func (e entry) fallsOn(date loosedate.Date) bool {
	if !date.HasClock {
		return e.day() == date.Time.Format(time.DateOnly)
	}
	if !e.Date.HasClock {
		return e.day() == date.Time.In(e.zone).Format(time.DateOnly)
	}
	return e.Date.Time.Truncate(time.Minute).Equal(date.Time.Truncate(time.Minute))
}

func (c *calendar) explain(r row, err error) error {
	fix := "write year-month-day, as in 2026-01-31"
	if errors.Is(err, loosedate.ErrAmbiguous) {
		fix += ", or set the check's date_order to day_first or month_first"
	}
	return fmt.Errorf("%s:%d: %.80q %w; %s", c.name, r.line, strings.TrimSpace(r.date+" "+r.clock), err, fix)
}

func (c *calendar) reportUnlisted(e entry) {
	if e.IsList() || e.State == site.Unrendered {
		return
	}
	finding := checks.Finding{
		Key:     "not in the calendar",
		Message: fmt.Sprintf("the calendar %s has no date for %q", c.name, e.BaseName()),
		Help:    "add a row with the page's path and date, or leave the page out of the rule's globs",
	}
	if e.Draft {
		finding.Severity = checks.Warning
	}
	e.report(e.Date.Pos(), finding)
}
