// Package secret recognises credentials in text.
//
// [Find] reports only what is almost certainly a real credential, and is for
// decisions. [Redact] also hides what its place suggests is one, and is for
// messages. [Scrub] also hides whatever looks random, and is for anything that
// is stored or sent. All take time in proportion to the text and need no set-up.
package secret

import (
	"cmp"
	"os"
	"slices"
	"strings"
)

// Mask is what stands in place of a credential.
const Mask = "[redacted]"

// Match is one credential in a text.
type Match struct {
	// Kind names it for people, such as "GitHub token".
	Kind string
	// Start and End are byte offsets.
	Start, End int
	// Doubtful marks what may be public or made up for a test. Only [FindIn]
	// returns such matches.
	Doubtful bool
}

// Find returns the credentials in text, in order. Placeholders, vendors'
// documented examples and references to variables are not credentials.
func Find(text string) []Match {
	s := scanner{text: text}
	s.scan()
	return merged(slices.DeleteFunc(s.found, func(m Match) bool { return m.Doubtful }))
}

// Hide replaces with [Mask] only what [Find] reports.
func Hide(text string) string { return mask(text, Find(text), 0, len(text)) }

// Redact replaces with [Mask] everything in text that may be a credential:
// what [Find] reports, anything shaped like a token, the values of headers,
// parameters, flags and variables with secret names, passwords in URLs, and
// the values of this process's secret variables. Redact text before clipping it.
func Redact(text string) string {
	return mask(text, suspects(text), 0, len(text))
}

// Scrub is [Redact], and also hides every word that looks generated. Commit ids,
// hashes, UUIDs and file paths stay readable.
func Scrub(text string) string { return mask(text, possible(text), 0, len(text)) }

// RedactArgs is [Redact] for an argument list, where a flag and its value may
// be separate elements.
func RedactArgs(args []string) []string { return maskArgs(args, suspects) }

// ScrubArgs is [Scrub] for an argument list.
func ScrubArgs(args []string) []string { return maskArgs(args, possible) }

// IsName reports whether a variable or field of that name usually holds a credential.
func IsName(name string) bool { return rank(name) >= likely }

func maskArgs(args []string, find func(string) []Match) []string {
	text := strings.Join(args, argSeparator)
	found, redacted, start := find(text), slices.Clone(args), 0
	for i, arg := range args {
		redacted[i] = mask(text, found, start, start+len(arg))
		start += len(arg) + len(argSeparator)
	}
	return redacted
}

// argSeparator is the one byte that an argument cannot hold.
const argSeparator = "\x00"

func suspects(text string) []Match {
	s := scanner{text: text, eager: true}
	s.scan()
	s.environment()
	return merged(s.found)
}

func possible(text string) []Match {
	s := scanner{text: text, found: suspects(text)}
	s.randomWords()
	return merged(s.found)
}

// minVariable is the length below which a variable's value is too likely to
// occur by chance.
const minVariable = 8

// environment finds the values of this process's secret variables.
func (s *scanner) environment() {
	if len(s.text) < minVariable {
		return
	}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if len(value) < minVariable || !strings.Contains(s.text, value) || rank(name) < likely {
			continue
		}
		if _, err := os.Lstat(value); err == nil {
			continue // It names the file that holds the credential.
		}
		for at := 0; ; at += len(value) {
			i := strings.Index(s.text[at:], value)
			if i < 0 {
				break
			}
			at += i
			s.add("variable", at, at+len(value))
		}
	}
}

// merged sorts matches and joins those that overlap.
func merged(found []Match) []Match {
	slices.SortStableFunc(found, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	var joined []Match
	for _, match := range found {
		if last := len(joined) - 1; last >= 0 && match.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, match.End)
			joined[last].Doubtful = joined[last].Doubtful && match.Doubtful
		} else {
			joined = append(joined, match)
		}
	}
	return joined
}

// mask returns text[start:end] with the matches hidden.
func mask(text string, found []Match, start, end int) string {
	var out strings.Builder
	for _, match := range found {
		if match.End > start && match.Start < end {
			out.WriteString(text[start:max(start, match.Start)])
			out.WriteString(Mask)
			start = min(match.End, end)
		}
	}
	if out.Len() == 0 {
		return text[start:end]
	}
	return out.String() + text[start:end]
}
