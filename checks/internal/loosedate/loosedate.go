// Package loosedate reads dates as people and spreadsheets spell them. It never
// guesses whether 01/02/2026 is in January or February.
package loosedate

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/gatepost/gatepost/internal/base/lazy"
)

// Order says which comes first in a date such as 01/02/2026. It may be empty.
type Order string

// The orders.
const (
	DayFirst   Order = "day_first"
	MonthFirst Order = "month_first"
)

// Values lists the orders for the configuration reader.
func (Order) Values() []string { return []string{string(DayFirst), string(MonthFirst)} }

// The errors of [Parse], worded to follow the quoted date.
var (
	ErrAmbiguous = errors.New("can be read in more than one way")
	ErrNoSuchDay = errors.New("names a day or time that does not exist")
	ErrNotADate  = errors.New("is not a date")
)

// Date is a day, or a moment.
type Date struct {
	// Time is midnight unless HasClock.
	Time     time.Time
	HasClock bool
	// HasOffset says that the text names its own zone.
	HasOffset bool
	// Order is set if the text can only be read in that order.
	Order Order
}

// String spells the date in a form that Hugo reads.
func (d Date) String() string {
	switch {
	case d.HasOffset:
		return d.Time.Format(time.RFC3339)
	case d.HasClock:
		return d.Time.Format("2006-01-02T15:04:05")
	}
	return d.Time.Format(time.DateOnly)
}

const maxLength = 80

var clockPattern = lazy.Regexp(`(?:t|\b)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*([ap]\.?m\b\.?)?\s*(z\b|` +
	`(?:utc|gmt)?\s*[+-]\d\d?:?(?:\d\d)?|utc|gmt)?`)

// Parse reads a date, in zone unless the text has an offset.
func Parse(text string, order Order, zone *time.Location) (Date, error) {
	if len(text) > maxLength {
		return Date{}, ErrNotADate
	}
	text = strings.ToLower(strings.Join(strings.Fields(text), " "))
	var date Date
	var clock [3]int
	if match := clockPattern.Get().FindStringSubmatch(text); match != nil {
		text = strings.Replace(text, match[0], " ", 1)
		clock, date.HasClock = readClock(match[1:4], match[4]), true
		if date.HasOffset = match[5] != ""; date.HasOffset {
			zone = readOffset(match[5])
		}
	}
	found, err := readDay(strings.TrimSpace(text), order)
	if err != nil {
		return Date{}, err
	}
	noon := time.Date(found.year, time.Month(found.month), found.day, 12, 0, 0, 0, time.UTC)
	if noon.Day() != found.day || int(noon.Month()) != found.month || clock[0] > 23 || clock[1] > 59 || clock[2] > 59 {
		return Date{}, ErrNoSuchDay
	}
	date.Time, date.Order = time.Date(found.year, noon.Month(), found.day, clock[0], clock[1], clock[2], 0, zone),
		found.order
	if !date.HasClock && date.Time.Day() != found.day { // A clock change skipped midnight.
		date.Time = date.Time.Add(time.Hour)
	}
	return date, nil
}

func readClock(parts []string, half string) [3]int {
	hour := number(parts[0])
	if half != "" && hour <= 12 {
		if hour %= 12; half[0] == 'p' {
			hour += 12
		}
	}
	return [3]int{hour, number(parts[1]), number(parts[2])}
}

func readOffset(text string) *time.Location {
	digits := strings.ReplaceAll(strings.TrimLeft(text, "zutcgm +-"), ":", "")
	minutes := number(digits) * 60
	if len(digits) > 2 {
		minutes = number(digits)/100*60 + number(digits)%100
	}
	if strings.Contains(text, "-") {
		minutes = -minutes
	}
	return time.FixedZone("", minutes*60)
}

// number reads digits. Nothing counts as zero.
func number(digits string) int {
	value, _ := strconv.Atoi(digits)
	return value
}

type day struct {
	year, month, day int
	order            Order
}

func readDay(text string, order Order) (day, error) {
	numbers := strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
	month := 0
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if named := monthNamed(word); named > 0 {
			month = named
		} else if !isFiller(word) {
			return day{}, ErrNotADate
		}
	}
	switch {
	case month > 0 && len(numbers) == 2 && len(numbers[0]) == 4:
		return day{year: number(numbers[0]), month: month, day: number(numbers[1])}, nil
	case month > 0 && len(numbers) == 2 && isYear(numbers[1]):
		return day{year: fullYear(numbers[1]), month: month, day: number(numbers[0])}, nil
	case month > 0:
		return day{}, ErrNotADate
	case len(numbers) == 1 && numbers[0] == text:
		return readNumber(text)
	case len(numbers) == 3 && len(numbers[0]) == 4:
		return day{year: number(numbers[0]), month: number(numbers[1]), day: number(numbers[2])}, nil
	case len(numbers) == 3 && isYear(numbers[2]):
		return readYearLast(text, numbers, order)
	}
	return day{}, ErrNotADate
}

func isYear(digits string) bool { return len(digits) == 2 || len(digits) == 4 }

func fullYear(digits string) int {
	if len(digits) == 2 {
		return 2000 + number(digits)
	}
	return number(digits)
}

// readNumber reads 20260102, or the count of days that a spreadsheet shows for
// a date cell without its format.
func readNumber(digits string) (day, error) {
	switch value := number(digits); {
	case len(digits) == 8:
		return day{year: value / 10000, month: value / 100 % 100, day: value % 100}, nil
	case 30000 <= value && value < 70000:
		year, month, dayOfMonth := time.Date(1899, time.December, 30+value, 0, 0, 0, 0, time.UTC).Date()
		return day{year: year, month: int(month), day: dayOfMonth}, nil
	}
	return day{}, ErrNotADate
}

func readYearLast(text string, numbers []string, order Order) (day, error) {
	first, second := number(numbers[0]), number(numbers[1])
	found := day{year: fullYear(numbers[2]), month: second, day: first}
	switch {
	case order == "" && len(numbers[2]) == 2 && strings.Contains(text, "-"): // The year may come first.
		return day{}, ErrAmbiguous
	case first > 12:
		found.order = DayFirst
	case second > 12:
		found.month, found.day, found.order = first, second, MonthFirst
	case order == MonthFirst:
		found.month, found.day = first, second
	case order == "" && first != second && !strings.Contains(text, "."): // Dots are written day first.
		return day{}, ErrAmbiguous
	}
	return found, nil
}

func monthNamed(word string) int {
	for month := time.January; month <= time.December; month++ {
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(month.String()), word) {
			return int(month)
		}
	}
	return 0
}

// isFiller reports whether a word may stand in a date without changing it.
func isFiller(word string) bool {
	for weekday := time.Sunday; weekday <= time.Saturday; weekday++ {
		if len(word) >= 2 && strings.HasPrefix(strings.ToLower(weekday.String()), word) {
			return true
		}
	}
	return slices.Contains([]string{"st", "nd", "rd", "th", "of", "at", "年", "月", "日"}, word)
}
