package schedule

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/pagemeta"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/checks/site"

	"github.com/spf13/cast"
)

const dayAndMinute = "2006-01-02 15:04"

// entry is a page that is compared with the schedules.
type entry struct {
	*pagemeta.Meta
	pass *checks.Pass
	// zone is where the schedule's days begin and end.
	zone *time.Location
}

func newEntry(pass *checks.Pass, meta *pagemeta.Meta) entry {
	if !meta.HasZone { // With no zone named, a date means what it says, to Hugo too.
		return entry{meta, pass, meta.Date.Time.Location()}
	}
	return entry{meta, pass, meta.Zone}
}

func (e entry) report(at page.Pos, finding checks.Finding) {
	finding.File, finding.Line, finding.Column = e.Name, at.Line, at.Column
	e.pass.Report(finding)
}

// readable reports whether the page's date can be known. If not, that is an
// error, which the runner leaves out when frontmatter.valid reports the cause.
func (e entry) readable() bool {
	if finding, garbled := e.Garbled(); garbled {
		e.pass.Report(finding)
		return false
	}
	var at page.Pos
	var cause string
	if fault := e.Front().Fault; e.FrontIsBroken() {
		at, cause = fault.Pos, fault.Message
	} else if i := slices.IndexFunc(e.BadDates, func(bad pagemeta.BadDate) bool { return !bad.Shadowed }); i >= 0 {
		bad := e.BadDates[i]
		at, cause = bad.Pos, fmt.Sprintf("%s %q is not written like 2026-01-31", bad.Key, pagemeta.Spell(bad.Value))
	} else if field, repeated := e.repeatedDate(); repeated {
		at, cause = field.Pos, "it is set twice, in different letter case"
	} else {
		return true
	}
	e.report(at, checks.Finding{
		Key:     page.FaultKey + "unreadable date",
		Message: "the page's date cannot be read: " + cause,
		Help:    "correct the front matter; the check frontmatter.valid says how",
	})
	return false
}

func (e entry) repeatedDate() (page.Field, bool) {
	last, _ := e.Front().Field("date")
	return last, e.Hugo && slices.ContainsFunc(e.Front().Fields, func(field page.Field) bool {
		return strings.EqualFold(field.Key, "date") && pagemeta.Spell(field.Value) != pagemeta.Spell(last.Value)
	})
}

// moment returns the page's date on the schedule's clock. A day without a
// time is that day in every zone.
func (e entry) moment() time.Time {
	if !e.Date.HasClock {
		year, month, day := e.Date.Time.In(e.Zone).Add(12 * time.Hour).Date()
		return time.Date(year, month, day, 12, 0, 0, 0, e.zone)
	}
	return e.Date.Time.In(e.zone)
}

func (e entry) day() string { return e.moment().Format(time.DateOnly) }

// dated reports whether the page has a date to judge, and if one is missing
// says so. A list page without one takes its date from its children.
func (e entry) dated(source, wanted string) bool {
	if e.IsList() && e.Date.Field == nil {
		return false
	}
	if !e.Date.IsSet() {
		e.report(page.Pos{Line: 1}, checks.Finding{
			Key:     page.FaultKey + "no date",
			Message: fmt.Sprintf("the page has no date, but %s %s", source, wanted),
			Help:    fmt.Sprintf("set the date in the front matter to %s", wanted),
		})
	}
	return e.Date.IsSet()
}

// mismatch reports that the date is not the one that a schedule wants. source
// is the start of a sentence that wanted ends.
func (e entry) mismatch(kind, source, wanted string) {
	subject, help := e.Date.String()+" is off schedule", "change it to "+wanted
	if _, offset := e.Date.Time.Zone(); e.Date.HasClock && !sameOffset(e.moment(), offset) {
		subject = fmt.Sprintf("%s is %s in the time zone %s", e.Date, e.moment().Format(dayAndMinute), e.zone)
		help += fmt.Sprintf(" in that zone (offset %s)", e.moment().Format("-07:00"))
	}
	if e.Date.Field == nil {
		help = "set the date in the front matter to " + wanted
	}
	if url := e.datedAddress(); url != "" {
		help += "; that moves the page, so if readers know it, keep its address with `url: " + url + "`"
	}
	e.report(e.Date.Pos(), checks.Finding{
		Key:     kind + " " + e.Date.String(),
		Message: fmt.Sprintf("%s: %s %s", subject, source, wanted),
		Help:    help,
	})
}

// datedAddress returns the address of a published page if its date is a part of it.
func (e entry) datedAddress() string {
	if e.Resolved == nil || e.State != site.Published || e.changeKind() == checks.Added ||
		!slices.Contains(strings.Split(e.Resolved.URL, "/"), e.Date.Time.Format("2006")) {
		return ""
	}
	return e.Resolved.URL
}

// changeKind returns what the change did to the page, if anything.
func (e entry) changeKind() checks.ChangeKind { return e.changes()[e.Name].Kind }

type changesKey struct{}

func (e entry) changes() map[string]checks.ChangedFile {
	files, _ := checks.Shared(e.pass.Tree, changesKey{}, func() (map[string]checks.ChangedFile, error) {
		files := map[string]checks.ChangedFile{}
		if e.pass.Change != nil {
			for _, file := range e.pass.Change.Files {
				files[file.Path] = file
			}
		}
		return files, nil
	})
	return files
}

// isOld reports whether the page was out, with the same date, before the change.
func (e entry) isOld() bool {
	file, changed := e.changes()[e.Name]
	if !changed || file.Kind == checks.Added {
		return !changed && e.pass.Change != nil
	}
	source, err := e.pass.Change.Before(file.OldPath())
	if err != nil {
		return false
	}
	before := page.New(e.Name, source).Front()
	if draft, _ := before.Field("draft"); cast.ToBool(draft.Value) || e.Date.Field == nil {
		return !cast.ToBool(draft.Value)
	}
	date, _ := before.Field(e.Date.Field.Key)
	return pagemeta.Spell(date.Value) == pagemeta.Spell(e.Date.Field.Value)
}

func sameOffset(moment time.Time, offset int) bool {
	_, own := moment.Zone()
	return own == offset
}

// reportUnpublished says why Hugo leaves the page out, if it does.
func (e entry) reportUnpublished() {
	_, contradiction := e.ExpiresEarly()
	finding := checks.Finding{Severity: checks.Warning, Key: string(e.State)}
	switch {
	case !e.Hugo:
	case e.State == site.Draft:
		e.pass.Note(e.Name, "not published: "+e.draftReason())
	case e.State == site.Unrendered:
		e.pass.Note(e.Name, "not published: it is headless, or its build options turn rendering off")
	case e.State != site.Published && contradiction: // frontmatter.valid reports the fault.
		e.pass.Note(e.Name, fmt.Sprintf("not published: %s is before the page's date", e.ExpiryDate))
	case e.State == site.Future:
		finding.Message = fmt.Sprintf("%s is in the future, so Hugo leaves the page out until a build after %s",
			e.PublishDate, e.PublishDate.Time.In(e.Zone).Format(dayAndMinute+" MST"))
		finding.Help = "to publish it now, use a time before " + e.pass.Now.In(e.Zone).Format(time.RFC3339)
		e.report(e.PublishDate.Pos(), finding)
	case e.State == site.Expired:
		finding.Message = fmt.Sprintf("%s has passed, so Hugo leaves the page out", e.ExpiryDate)
		finding.Help = "to keep it published, move or remove the expiry"
		e.report(e.ExpiryDate.Pos(), finding)
	}
}

func (e entry) draftReason() string {
	if field, own := e.Front().Field("draft"); own {
		return fmt.Sprintf("it is a draft (line %d)", field.Pos.Line)
	}
	return "it is a draft, by a cascade or by a section above it"
}
