package shell

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// An unknown part is one character of Unicode's last private plane. Text with such
// parts can therefore be cut, joined and parsed again like any other, and what is
// unknown in it stays unknown.
const (
	firstUnknown = 0x100000
	unknownByte  = 0xF4 // starts the UTF-8 form of that plane and of nothing else
	// maxSources bounds the variables and producers that an unknown part remembers.
	maxSources = 64
)

// Everything is the variable name that stands for the whole environment.
const Everything = "*"

// Unknown is a piece of text that is not known until run time.
type Unknown struct {
	// Spelling stands for it in messages, such as $NAME.
	Spelling string
	// Variables names the outside variables whose values may be in it.
	Variables []string
	// Producers holds the host's numbers for the commands that made it.
	Producers []int
	// Relative is set when it is a name or number that, as a path, stays below
	// the working folder. Many is set when it is a list of such names.
	Relative, Many bool
	// Defaulted is set when it is an outside variable that the script gives a
	// default, so that the script is followed with that default too.
	Defaulted bool
	// Optional is set when it is an outside variable that the script expects may
	// be empty.
	Optional bool
	// File is set when it is the content of that file.
	File string
	// Pipe is set when it is the name of a process substitution.
	Pipe *Stream
}

// Known reports whether text has no unknown parts.
func Known(text string) bool { return strings.IndexByte(text, unknownByte) < 0 }

// StartsUnknown reports whether text starts with an unknown part.
func StartsUnknown(text string) bool { return text != "" && text[0] == unknownByte }

// NewUnknown returns the text that stands for a new unknown part.
func (s *Session) NewUnknown(part Unknown) string {
	if firstUnknown+len(s.unknowns) >= utf8.MaxRune {
		s.Exceed(len(s.unknowns), "unknown values")
		return string(utf8.MaxRune)
	}
	s.unknowns = append(s.unknowns, part)
	return string(rune(firstUnknown + len(s.unknowns) - 1))
}

// Variable returns the unknown part for a variable that was set outside the session.
func (s *Session) Variable(name string) string {
	if s.outside == nil {
		s.outside = map[string]string{}
	}
	if s.outside[name] == "" {
		s.outside[name] = s.NewUnknown(
			Unknown{Spelling: "$" + name, Variables: []string{name}, Relative: name == "$" || name == "RANDOM"},
		)
	}
	return s.outside[name]
}

// Optional returns an unknown part for an outside variable that is expected to be unset.
func (s *Session) Optional(name string) string {
	return s.NewUnknown(Unknown{Spelling: "$" + name, Variables: []string{name}, Optional: true})
}

// Derive returns a new unknown part for something computed from the texts.
func (s *Session) Derive(spelling string, texts ...string) string {
	part := s.Sources(texts...)
	part.Spelling, part.Relative = spelling, len(texts) > 0 && texts[0] != "" && s.Relative(strings.Join(texts, " "))
	return s.NewUnknown(part)
}

// Sources gathers the variables and producers of all the unknown parts in the texts.
func (s *Session) Sources(texts ...string) Unknown {
	var all Unknown
	for _, text := range texts {
		for part := range s.Unknowns(text) {
			all.Many = all.Many || part.Many
			all.Variables = Union(all.Variables, part.Variables)
			all.Producers = Union(all.Producers, part.Producers)
			if len(all.Variables) > maxSources {
				all.Variables = []string{Everything}
			}
			all.Producers = all.Producers[max(0, len(all.Producers)-maxSources):]
		}
	}
	return all
}

// Union adds to a set the items that it lacks.
func Union[T comparable](set, more []T) []T {
	for _, item := range more {
		if !slices.Contains(set, item) {
			set = append(set, item)
		}
	}
	return set
}

// Unknowns yields the unknown parts in text.
func (s *Session) Unknowns(text string) iter.Seq[Unknown] {
	return func(yield func(Unknown) bool) {
		// Looking at an unknown part costs about as much as this many bytes elsewhere.
		const weight = 64
		if Known(text) || !s.Spend(0, len(text)/weight) {
			return
		}
		for _, r := range text {
			if r >= firstUnknown && (!s.Spend(0, weight) || !yield(s.unknownAt(r))) {
				return
			}
		}
	}
}

// Sole returns the unknown part that text consists of, apart from white space.
func (s *Session) Sole(text string) (Unknown, bool) {
	text = strings.TrimSpace(text)
	if r, size := utf8.DecodeRuneInString(text); r >= firstUnknown && size == len(text) {
		return s.unknownAt(r), true
	}
	return Unknown{}, false
}

// Relative reports whether every word of text, as a path, stays below the
// working folder.
func (s *Session) Relative(text string) bool {
	for word := range strings.FieldsSeq(text) {
		first, _ := utf8.DecodeRuneInString(word)
		if first == '/' || first == '~' || strings.Contains(word, "..") ||
			first >= firstUnknown && !s.unknownAt(first).Relative {
			return false
		}
	}
	return true
}

// Spell returns text with each unknown part replaced by its spelling.
func (s *Session) Spell(text string) string {
	if Known(text) {
		return text
	}
	var spelled strings.Builder
	for _, r := range text {
		if r >= firstUnknown {
			if spelling := s.unknownAt(r).Spelling; s.Spend(0, len(spelling)) {
				spelled.WriteString(spelling)
			} else {
				return spelled.String() + "…"
			}
		} else {
			spelled.WriteRune(r)
		}
	}
	return spelled.String()
}

func (s *Session) unknownAt(r rune) Unknown {
	if index := int(r - firstUnknown); index < len(s.unknowns) {
		return s.unknowns[index]
	}
	return Unknown{Spelling: string(r)}
}
