package pagemeta

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cast"

	"github.com/gatepost/gatepost/checks/internal/loosedate"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/checks/site"
)

// Date is one of a page's four dates.
type Date struct {
	// Time is zero if the page has no such date.
	Time time.Time
	// Field is nil if the date comes from the file name, git or a cascade.
	Field *page.Field
	// HasClock is false for a day without a time.
	HasClock bool
}

// BadDate is a date key with a value that is no date, or not the intended one.
type BadDate struct {
	page.Field
	// Misread is what Hugo makes of the value. It is zero if Hugo rejects it.
	Misread time.Time
	// Shadowed says that an earlier source supplies the date, so that Hugo
	// does not look at this key.
	Shadowed bool
}

// IsSet reports whether the page has the date.
func (d Date) IsSet() bool { return !d.Time.IsZero() }

// Pos returns the place of the date's key, or the top of the file.
func (d Date) Pos() page.Pos {
	if d.Field == nil {
		return page.Pos{Line: 1}
	}
	return d.Field.Pos
}

// String names the date for a message: its key and quoted value.
func (d Date) String() string {
	if d.Field != nil {
		return fmt.Sprintf("%s %q", d.Field.Key, Spell(d.Field.Value))
	}
	return fmt.Sprintf("the derived date %q", loosedate.Date{Time: d.Time, HasOffset: d.HasClock})
}

// Spell returns a front matter value as short text.
func Spell(value any) string {
	const maxCharacters = 80
	switch value := value.(type) {
	case time.Time:
		return value.Format(time.RFC3339)
	case float64:
		return cast.ToString(value)
	case map[string]any:
		return "{…}"
	case []any:
		return "[…]"
	}
	return fmt.Sprintf("%.*s", maxCharacters, fmt.Sprint(value))
}

func defaultDateKeys() site.DateKeys {
	publish, lastmod := []string{"publishdate", "pubdate", "published"}, []string{"lastmod", "modified"}
	return site.DateKeys{
		Date:        slices.Concat([]string{"date"}, publish, lastmod),
		PublishDate: slices.Concat(publish, []string{"date"}),
		Lastmod:     slices.Concat(lastmod, []string{"date"}, publish),
		ExpiryDate:  []string{"expirydate", "unpublishdate"},
	}
}

func (m *Meta) resolveDates() {
	keys := m.Settings.DateKeys
	m.Date = m.firstDate(keys.Date)
	m.Lastmod = m.firstDate(keys.Lastmod)
	m.PublishDate = m.firstDate(keys.PublishDate)
	m.ExpiryDate = m.firstDate(keys.ExpiryDate)
	if hugo := m.Resolved; hugo != nil {
		m.Date.yieldTo(hugo.Date, m.Zone)
		m.Lastmod.yieldTo(hugo.Lastmod, m.Zone)
		m.PublishDate.yieldTo(hugo.PublishDate, m.Zone)
		m.ExpiryDate.yieldTo(hugo.ExpiryDate, m.Zone)
	}
}

// yieldTo takes Hugo's value where it has a source that the page does not show.
func (d *Date) yieldTo(resolved time.Time, zone *time.Location) {
	if resolved.Unix() != d.Time.Unix() && !resolved.IsZero() {
		hour, minute, second := resolved.In(zone).Clock()
		*d = Date{Time: resolved, HasClock: hour+minute+second > 0}
	}
}

// firstDate returns the date from the first source that has one, and notes
// the bad values of all of them.
func (m *Meta) firstDate(sources []string) Date {
	var first Date
	for _, source := range sources {
		var date Date
		switch field, present := m.Front().Field(source); {
		case present && field.Value != nil && field.Value != "":
			date = m.readDate(field, first.IsSet())
		case source == ":filename":
			date = m.nameDate()
		case source == "date":
			date = m.Date
		}
		if !first.IsSet() {
			first = date
		}
	}
	return first
}

func (m *Meta) readDate(field page.Field, shadowed bool) Date {
	parsed, err := m.parseDate(field.Value)
	_, isNumber := wholeNumber(field.Value)
	_, isFlag := field.Value.(bool)
	// A number is Unix seconds, and a time alone falls in the year 0.
	misread := err == nil && (parsed.Year() == 0 || isNumber && (parsed.Year() < 1980 || parsed.Year() > 2200))
	switch {
	case err == nil && !misread:
		return Date{Time: parsed, Field: &field, HasClock: isNumber || strings.Contains(Spell(field.Value), ":")}
	case isFlag && strings.EqualFold(field.Key, "published") && (shadowed || !m.Hugo), m.Front().Format == page.Org:
		return Date{}
	}
	if i := slices.IndexFunc(m.BadDates, func(bad BadDate) bool { return bad.Key == field.Key }); i >= 0 {
		m.BadDates[i].Shadowed = m.BadDates[i].Shadowed && shadowed
	} else {
		m.BadDates = append(m.BadDates, BadDate{Field: field, Misread: parsed, Shadowed: shadowed})
	}
	return Date{}
}

func wholeNumber(value any) (int64, bool) {
	switch value.(type) {
	case int, int64, uint64:
		return cast.ToInt64(value), true
	}
	return 0, false
}

// parseDate uses Hugo's own library for Hugo's content. Other tools read more
// spellings, so elsewhere any date that a person could read will do.
func (m *Meta) parseDate(value any) (time.Time, error) {
	switch value := value.(type) {
	case toml.LocalDate:
		return value.AsTime(m.Zone), nil
	case toml.LocalDateTime:
		return value.AsTime(m.Zone), nil
	}
	if !m.Hugo {
		if date, err := loosedate.Parse(Spell(value), "", m.Zone); err == nil {
			return date.Time, nil
		}
	}
	parsed, err := cast.ToTimeInDefaultLocationE(value, m.Zone)
	if err != nil {
		return time.Time{}, err
	}
	return parsed, nil
}

// nameDate reads a name that starts with 2026-01-02 or 2026-01-02-15-04-05.
func (m *Meta) nameDate() Date {
	name := m.BaseName()
	day := name[:min(len(name), len(time.DateOnly))]
	if len(name) >= len(time.DateTime) {
		clock := strings.ReplaceAll(name[len(day)+1:len(time.DateTime)], "-", ":")
		if parsed, err := time.ParseInLocation(time.DateTime, day+" "+clock, m.Zone); err == nil {
			return Date{Time: parsed, HasClock: true}
		}
	}
	parsed, _ := time.ParseInLocation(time.DateOnly, day, m.Zone) // Zero if the name has no date.
	return Date{Time: parsed}
}

// ExpiresEarly returns the date that the page's expiry comes before, if any.
func (m *Meta) ExpiresEarly() (Date, bool) {
	for _, start := range []Date{m.PublishDate, m.Date} {
		if m.ExpiryDate.IsSet() && m.ExpiryDate.Time.Before(start.Time) {
			return start, true
		}
	}
	return Date{}, false
}
