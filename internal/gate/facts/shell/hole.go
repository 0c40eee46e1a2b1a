package shell

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// A hole is one character of Unicode's last private plane. Text with holes can
// therefore be cut, joined and parsed again like any other, and what is unknown
// in it stays unknown.
const (
	firstHole = 0x100000
	holeByte  = 0xF4 // starts the UTF-8 form of that plane and of nothing else
	// maxSources bounds the variables and producers that a hole remembers.
	maxSources = 64
)

// Everything is the variable name that stands for the whole environment.
const Everything = "*"

// Hole is a piece of text that is not known until run time.
type Hole struct {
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

// Known reports whether text has no holes.
func Known(text string) bool { return strings.IndexByte(text, holeByte) < 0 }

// StartsUnknown reports whether text starts with a hole.
func StartsUnknown(text string) bool { return text != "" && text[0] == holeByte }

// Hole returns the text that stands for a new hole.
func (s *Session) Hole(hole Hole) string {
	if firstHole+len(s.holes) >= utf8.MaxRune {
		s.Exceed(len(s.holes), "unknown values")
		return string(utf8.MaxRune)
	}
	s.holes = append(s.holes, hole)
	return string(rune(firstHole + len(s.holes) - 1))
}

// Variable returns the hole for a variable that was set outside the session.
func (s *Session) Variable(name string) string {
	if s.outside == nil {
		s.outside = map[string]string{}
	}
	if s.outside[name] == "" {
		s.outside[name] = s.Hole(Hole{Spelling: "$" + name, Variables: []string{name}, Relative: name == "$" || name == "RANDOM"})
	}
	return s.outside[name]
}

// Optional returns a hole for an outside variable that is expected to be unset.
func (s *Session) Optional(name string) string {
	return s.Hole(Hole{Spelling: "$" + name, Variables: []string{name}, Optional: true})
}

// Derive returns a new hole for something computed from the texts.
func (s *Session) Derive(spelling string, texts ...string) string {
	hole := s.Sources(texts...)
	hole.Spelling, hole.Relative = spelling, len(texts) > 0 && texts[0] != "" && s.Relative(strings.Join(texts, " "))
	return s.Hole(hole)
}

// Sources gathers the variables and producers of all the holes in the texts.
func (s *Session) Sources(texts ...string) Hole {
	var all Hole
	for _, text := range texts {
		for hole := range s.Holes(text) {
			all.Many = all.Many || hole.Many
			all.Variables = union(all.Variables, hole.Variables)
			all.Producers = union(all.Producers, hole.Producers)
			if len(all.Variables) > maxSources {
				all.Variables = []string{Everything}
			}
			all.Producers = all.Producers[max(0, len(all.Producers)-maxSources):]
		}
	}
	return all
}

func union[T comparable](set, more []T) []T {
	for _, item := range more {
		if !slices.Contains(set, item) {
			set = append(set, item)
		}
	}
	return set
}

// Holes yields the holes in text.
func (s *Session) Holes(text string) iter.Seq[Hole] {
	return func(yield func(Hole) bool) {
		// Looking at a hole costs about as much as this many bytes elsewhere.
		const weight = 64
		if Known(text) || !s.Spend(0, len(text)/weight) {
			return
		}
		for _, r := range text {
			if r >= firstHole && (!s.Spend(0, weight) || !yield(s.holeAt(r))) {
				return
			}
		}
	}
}

// Sole returns the hole that text consists of, apart from white space.
func (s *Session) Sole(text string) (Hole, bool) {
	text = strings.TrimSpace(text)
	if r, size := utf8.DecodeRuneInString(text); r >= firstHole && size == len(text) {
		return s.holeAt(r), true
	}
	return Hole{}, false
}

// Relative reports whether every word of text, as a path, stays below the
// working folder.
func (s *Session) Relative(text string) bool {
	for word := range strings.FieldsSeq(text) {
		first, _ := utf8.DecodeRuneInString(word)
		if first == '/' || first == '~' || strings.Contains(word, "..") || first >= firstHole && !s.holeAt(first).Relative {
			return false
		}
	}
	return true
}

// Spell returns text with each hole replaced by its spelling.
func (s *Session) Spell(text string) string {
	if Known(text) {
		return text
	}
	var spelled strings.Builder
	for _, r := range text {
		if r >= firstHole {
			if spelling := s.holeAt(r).Spelling; s.Spend(0, len(spelling)) {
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

func (s *Session) holeAt(r rune) Hole {
	if index := int(r - firstHole); index < len(s.holes) {
		return s.holes[index]
	}
	return Hole{Spelling: string(r)}
}
