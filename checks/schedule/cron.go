package schedule

import (
	"fmt"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
)

// cronSchedule asks for a time at which a cron expression fires, or for a day
// on which it does if the page's date has no time.
type cronSchedule struct {
	expression string
	fires      *cron.SpecSchedule
}

func parseCron(expression string) (*cronSchedule, error) {
	fields := strings.Fields(expression)
	if len(fields) == 5 {
		fields[4] = sundayAsZero(fields[4])
	}
	reason := "give five fields"
	if len(fields) == 5 || len(fields) == 1 && fields[0][0] == '@' {
		parsed, err := cron.ParseStandard(strings.Join(fields, " "))
		fires, ok := parsed.(*cron.SpecSchedule)
		switch {
		case err != nil:
			reason = err.Error()
		case ok && fires.Next(time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)).IsZero():
			reason = "it never fires"
		case ok:
			return &cronSchedule{expression, fires}, nil
		}
	}
	return nil, fmt.Errorf(`cron %q is not valid: %s (minute, hour, day, month and weekday, as in "0 9 * * MON,THU")`,
		expression, reason)
}

// sundayAsZero rewrites the weekday 7, which cron accepts and the library does not.
func sundayAsZero(weekdays string) string {
	parts := strings.Split(strings.ToUpper(weekdays), ",")
	for i, part := range parts {
		switch first, last, _ := strings.Cut(part, "-"); {
		case first == "7":
			parts[i] = "0"
		case last == "7", last == "SUN" && first != "SUN":
			parts[i] = first + "-6,0"
		}
	}
	return strings.Join(parts, ",")
}

func (c *cronSchedule) judge(e entry) error {
	from := e.pass.Now.In(e.zone)
	if e.Date.IsSet() {
		year, month, day := e.moment().Date()
		from = time.Date(year, month, day-1, 23, 59, 59, 0, e.zone)
	}
	next, source := c.fires.Next(from), fmt.Sprintf("cron %q fires at", c.expression)
	wanted := next.Format("2006-01-02T15:04:05")
	if !e.dated(source, wanted) {
		return nil
	}
	onSchedule := next.Format(time.DateOnly) == e.day()
	if e.Date.HasClock {
		minute := e.moment().Truncate(time.Minute)
		onSchedule = c.fires.Next(minute.Add(-time.Second)).Equal(minute)
	}
	if !onSchedule {
		e.mismatch("cron", source, wanted)
	}
	return nil
}
