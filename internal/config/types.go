package config

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// List is a YAML sequence that may be written as its only element. It is nil
// when the key is absent, and empty but not nil for [].
type List[T any] []T

// Enum is implemented by string types with a fixed set of values.
type Enum interface{ Values() []string }

// Duration is a length of time such as 90s, 2m or 30d.
type Duration time.Duration

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Duration) UnmarshalText(text []byte) error {
	written := strings.ToLower(strings.ReplaceAll(string(text), " ", ""))
	parsed, err := time.ParseDuration(written)
	if count, inDays := strings.CutSuffix(written, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(count, 10, 16)
		parsed = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || parsed < 0 {
		return fmt.Errorf("%q is not a duration; write a number with a unit, such as 90s, 2m or 30d", text)
	}
	*d = Duration(parsed)
	return nil
}

// Or returns the duration, or fallback if it is not set.
func (d Duration) Or(fallback time.Duration) time.Duration {
	if d == 0 {
		return fallback
	}
	return time.Duration(d)
}
