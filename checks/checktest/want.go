package checktest

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/checks"
)

var wantComment = regexp.MustCompile("[ \t]*(?:#|//|<!--) want ((?:warning )?[\"`].*?)[ \t]*(?:-->)?(\r?\n?)$")

// want is one expected finding.
type want struct {
	file     string
	line     int
	severity checks.Severity
	pattern  *regexp.Regexp
}

// extract takes the want comments out of a file.
func extract(name string, content []byte) (clean []byte, wants []want, err error) {
	if !bytes.Contains(content, []byte(" want ")) {
		return content, nil, nil
	}
	clean, number := []byte{}, 0
	for line := range bytes.Lines(content) {
		number++
		parts := wantComment.FindSubmatch(line)
		if parts == nil {
			clean = append(clean, line...)
			continue
		}
		clean = append(append(clean, line[:len(line)-len(parts[0])]...), parts[2]...)
		for rest := string(parts[1]); rest != ""; {
			w := want{file: name, line: number}
			if rest, err = w.parse(rest); err != nil {
				return nil, nil, fmt.Errorf("%s:%d: bad want comment: %w", name, number, err)
			}
			wants = append(wants, w)
		}
	}
	return clean, wants, nil
}

// parse reads one expectation and returns what follows it.
func (w *want) parse(text string) (string, error) {
	w.severity = checks.Error
	if rest, ok := strings.CutPrefix(text, "warning "); ok {
		w.severity, text = checks.Warning, rest
	}
	quoted, err := strconv.QuotedPrefix(text)
	if err != nil {
		return "", err
	}
	pattern, _ := strconv.Unquote(quoted) // QuotedPrefix has vouched for it.
	w.pattern, err = regexp.Compile(pattern)
	return strings.TrimSpace(text[len(quoted):]), err
}

// compare pairs findings with wants and describes those left over.
func compare(wants []want, findings []checks.Finding) (complaints []string) {
	for _, finding := range findings {
		text := finding.Message
		if finding.Help != "" {
			text += "; " + finding.Help
		}
		if finding.Rule != "" {
			text += " [" + finding.Rule + "]"
		}
		i := slices.IndexFunc(wants, func(w want) bool {
			return w.file == finding.File && w.line == max(finding.Line, 1) &&
				w.severity == finding.Severity && w.pattern.MatchString(text)
		})
		if i < 0 {
			complaints = append(complaints,
				fmt.Sprintf("%s:%d: unexpected %s: %s", finding.File, finding.Line, finding.Severity, text))
		} else {
			wants = slices.Delete(wants, i, i+1)
		}
	}
	for _, w := range wants {
		complaints = append(complaints, fmt.Sprintf("%s:%d: no %s matches %#q", w.file, w.line, w.severity, w.pattern))
	}
	return complaints
}
