package schedule

import (
	"time"

	"github.com/gatepost/gatepost/internal/base/lazy"
)

var datedName = lazy.Regexp(`^((?:19|20)\d\d-\d\d-\d\d)(?:\D+?|$)`)

// judgeFilename compares the page with the day that its name starts with.
func judgeFilename(e entry) error {
	match := datedName.Get().FindStringSubmatch(e.BaseName())
	// Other generators take a missing date from the name without being told to.
	if match == nil || !e.Hugo && !e.Date.IsSet() {
		return nil
	}
	// With no zone to go by, the name may as well have been made in UTC.
	if !e.HasZone && e.zone == e.Date.Time.Location() && e.Date.Time.UTC().Format(time.DateOnly) == match[1] {
		return nil
	}
	const source = "the file name says"
	if e.dated(source, match[1]) && e.day() != match[1] {
		e.mismatch("filename", source, match[1])
	}
	return nil
}

// judgeToday compares a new page with the day of the run. A page that is only
// edited keeps its date, and a baseline has no faults to excuse a new date with.
func judgeToday(e entry) error {
	if e.pass.Undone != nil || e.isOld() {
		return nil
	}
	const source = "today is"
	if today := e.pass.Now.In(e.zone).Format(time.DateOnly); e.dated(source, today) && e.day() != today {
		e.mismatch("today", source, today)
	}
	return nil
}
