package shell

import "strings"

// Kind is what lies at the other end of a stream.
type Kind string

// The kinds of stream.
const (
	Terminal Kind = "terminal"
	Pipe     Kind = "pipe"
	File     Kind = "file"
	Null     Kind = "null"
	Text     Kind = "text"
	Capture  Kind = "capture"
)

// Stream is a command's input or output, with the text that passes through it.
type Stream struct {
	Kind Kind
	text strings.Builder
	// branches holds the texts of branches of which only one is written.
	branches []string
}

// NewStream returns a stream that already holds text.
func NewStream(kind Kind, text string) *Stream {
	stream := &Stream{Kind: kind}
	stream.Write(text)
	return stream
}

// Write adds text to the stream.
func (s *Stream) Write(text string) {
	if s.Kind != Terminal && s.Kind != Null {
		s.text.WriteString(text)
	}
}

// Text returns all that was written.
func (s *Stream) Text() string { return s.text.String() }

// Possibilities returns the texts that a command substitution could give.
func (s *Stream) Possibilities() []string {
	texts := []string{s.Text()}
	if len(s.branches) > 1 && strings.Join(s.branches, "") == s.Text() {
		texts = s.branches
	}
	var trimmed []string
	for _, text := range texts {
		trimmed = Union(trimmed, []string{strings.TrimRight(text, "\n")})
	}
	return trimmed
}

// Branch follows one of several branches of which only one is taken, and keeps
// its text apart for [Stream.Possibilities].
func (s *Stream) Branch(follow func()) {
	from, before := s.text.Len(), len(s.branches)
	follow()
	if s.Kind == Capture && from < s.text.Len() && len(s.branches) == before && before < MaxValues {
		s.branches = append(s.branches, s.Text()[from:])
	}
}

// Split returns the non-empty pieces of text between separator characters.
func Split(text, separators string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
}
