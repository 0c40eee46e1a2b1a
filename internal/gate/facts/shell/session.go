package shell

import "fmt"

// The limits on one session.
const (
	// MaxDepth bounds the nesting of statements, substitutions and scripts.
	MaxDepth = 200
	// MaxSteps bounds the statements followed and the words made.
	MaxSteps = 200_000
	// MaxBytes bounds the text parsed and made by expansion.
	MaxBytes = 64 << 20
	// MaxValues bounds the possible values of a variable, past which the rest become
	// one unknown part, and the combinations of values that are tried for one command.
	MaxValues = 32
)

// Session holds what all the shells of one command line share.
type Session struct {
	// Exceeded names the first limit that was passed, or is "".
	Exceeded string

	unknowns            []Unknown
	outside             map[string]string
	depth, steps, bytes int
}

// Exceed ends the session's work because a limit was passed.
func (s *Session) Exceed(limit int, of string) {
	if s.Exceeded == "" {
		s.Exceeded = fmt.Sprintf("more than %d %s", limit, of)
	}
}

// Spend accounts for work, and reports whether the session may go on.
func (s *Session) Spend(steps, bytes int) bool {
	s.steps += steps
	s.bytes += bytes
	if s.steps > MaxSteps {
		s.Exceed(MaxSteps, "statements and words")
	}
	if s.bytes > MaxBytes {
		s.Exceed(MaxBytes, "bytes after expansion")
	}
	return s.Exceeded == ""
}

// Nest does work one level deeper, unless a limit was passed.
func (s *Session) Nest(work func()) {
	if s.depth >= MaxDepth {
		s.Exceed(MaxDepth, "levels of nesting")
	}
	if s.Spend(1, 0) {
		s.depth++
		work()
		s.depth--
	}
}
