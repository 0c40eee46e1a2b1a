package frontmatter

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/loosedate"
	"github.com/gatepost/gatepost/checks/internal/pagemeta"
	"github.com/gatepost/gatepost/checks/page"
)

// dates judges each date, and then how they stand to each other.
func (r review) dates() {
	sound := true
	for _, bad := range r.BadDates {
		if _, isMap := bad.Value.(map[string]any); r.Hugo || !isMap { // MkDocs has date: {created, updated}.
			r.reportBadDate(bad)
		}
		sound = sound && bad.Shadowed
	}
	if sound {
		r.expiry()
		r.lastmod()
	}
}

func (r review) reportBadDate(bad pagemeta.BadDate) {
	value := pagemeta.Spell(bad.Value)
	meant, err := loosedate.Parse(value, "", r.Zone)
	finding := checks.Finding{Key: strings.ToLower(bad.Key) + " " + value, Help: r.dateHelp(bad.Field, meant, err)}
	reason := "is not spelled as a date that Hugo reads"
	if err != nil && (!r.Hugo || !errors.Is(err, loosedate.ErrAmbiguous)) {
		reason = err.Error()
	}
	switch {
	case bad.Shadowed:
		finding.Severity = checks.Warning
		reason += "; another source supplies the date for now"
	case !bad.Misread.IsZero():
		reason = "is read as " + bad.Misread.UTC().Format(time.DateOnly)
		if bad.Misread.Year() != 0 {
			reason += ", because a bare number counts Unix seconds"
		}
	case r.Hugo:
		reason += ", and the build fails"
	}
	finding.Message = fmt.Sprintf("%s %q %s", bad.Key, value, reason)
	r.report(bad.Pos, finding)
}

func (r review) dateHelp(field page.Field, meant loosedate.Date, err error) string {
	if flag, isFlag := field.Value.(bool); isFlag && strings.EqualFold(field.Key, "published") {
		return "Hugo takes this key for a date; write " +
			r.assignment(page.Field{Key: "draft"}, strconv.FormatBool(!flag))
	}
	if err != nil {
		return "write year-month-day, as in 2026-01-31 or 2026-01-31T09:00:00"
	}
	if r.Front().Format == page.JSON {
		return "write " + r.assignment(field, strconv.Quote(meant.String()))
	}
	return "write " + r.assignment(field, meant.String())
}

func (r review) expiry() {
	start, early := r.ExpiresEarly()
	if !early || r.ExpiryDate.Field == nil && start.Field == nil {
		return
	}
	at, consequence := r.ExpiryDate.Pos(), "so the page is never published"
	if r.ExpiryDate.Field == nil {
		at = start.Pos()
	}
	if !r.ExpiryDate.Time.Before(r.PublishDate.Time) {
		consequence = "so the page is withdrawn before its own date"
	}
	r.report(at, checks.Finding{
		Key:     "expiry " + r.ExpiryDate.String(),
		Message: fmt.Sprintf("%s is before %s, %s", r.ExpiryDate, start, consequence),
		Help:    "correct one of the two, or remove the expiry",
	})
}

func (r review) lastmod() {
	modified := r.Lastmod
	if modified.Field == nil || !modified.Time.Before(r.Date.Time) ||
		r.PublishDate.Field != nil && r.PublishDate.Field.Key == modified.Field.Key {
		return
	}
	// A day without a time is not before any moment of that day.
	if day := modified.Time.Format(time.DateOnly); (!modified.HasClock || !r.Date.HasClock) &&
		(day == r.Date.Time.Format(time.DateOnly) || day == r.Date.Time.In(r.Zone).Format(time.DateOnly)) {
		return
	}
	r.report(modified.Pos(), checks.Finding{
		Key: "lastmod " + modified.String(),
		Message: fmt.Sprintf("%s is before %s, so feeds and the sitemap say that the page changed before it existed",
			modified, r.Date),
		Help: fmt.Sprintf("set %s to the date or later, or remove it", modified.Field.Key),
	})
}
