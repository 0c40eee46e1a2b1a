package loosedate

import (
	"errors"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"2026-1-2":                  "2026-01-02",
		"2026年1月2日":                 "2026-01-02",
		"Fri, 2nd of Sept. 2026":    "2026-09-02",
		"2-Jan-26":                  "2026-01-02",
		"02.01.26":                  "2026-01-02",
		"5/5/2026":                  "2026-05-05",
		"1/13/2026 9:05\u202fPM":    "2026-01-13T21:05:00",
		"2026-01-02 12:30 a.m.":     "2026-01-02T00:30:00",
		"2026-01-02T15:04:05.123Z":  "2026-01-02T15:04:05Z",
		"2026-01-02 15:04 UTC-0530": "2026-01-02T15:04:00-05:30",
		"46024":                     "2026-01-02",
	} {
		if got, err := Parse(text, "", time.UTC); err != nil || got.String() != want {
			t.Errorf("%q is %v, %v; want %s", text, got, err, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]error{
		"01/02/2026":       ErrAmbiguous,
		"26-01-02":         ErrAmbiguous,
		"2026-02-29":       ErrNoSuchDay,
		"2026-01-02 24:00": ErrNoSuchDay,
		"March 2026":       ErrNotADate,
		"2 Jan":            ErrNotADate,
		"2026-01-02-peas":  ErrNotADate,
		"":                 ErrNotADate,
	} {
		if got, err := Parse(text, "", time.UTC); !errors.Is(err, want) {
			t.Errorf("%q is %v, %v; want the error %q", text, got, err, want)
		}
	}
}

func TestAnyLayoutGivesTheDayOrIsAmbiguous(t *testing.T) {
	layouts := rapid.SampledFrom([]string{time.DateOnly, "2006/1/2", "1/2/2006", "2/1/2006", "2.1.2006", "20060102", "Monday, January 2, 2006", "02-Jan-06"})
	rapid.Check(t, func(t *rapid.T) {
		day := time.Date(2000, time.January, rapid.IntRange(1, 20_000).Draw(t, "day"), 0, 0, 0, 0, time.UTC)
		got, err := Parse(day.Format(layouts.Draw(t, "layout")), "", time.UTC)
		if !errors.Is(err, ErrAmbiguous) && !got.Time.Equal(day) {
			t.Fatalf("%v was read as %v, %v", day, got, err)
		}
	})
}
