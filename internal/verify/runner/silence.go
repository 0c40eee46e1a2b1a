package runner

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
)

const ignoreWord = "gatepost:ignore"

// ignoreComment is a gatepost:ignore comment.
type ignoreComment struct {
	line int
	// names are the checks and rules that it silences.
	names []string
	// alone says that nothing stands before it, so that it also covers the next line.
	alone bool
}

func (c ignoreComment) silences(finding checks.Finding) bool {
	return (finding.Line == c.line || c.alone && finding.Line == c.line+1) &&
		slices.ContainsFunc(c.names, func(name string) bool {
			return strings.EqualFold(name, finding.Check) || strings.EqualFold(name, finding.Rule)
		})
}

// silence moves the findings that an approved comment names to Silenced. Those
// that an unapproved one was meant for get help that says so. For a managed check
// approval makes no difference.
func (o *outcome) silence(pass *checks.Pass, managed bool) {
	var kept []checks.Finding
	for _, finding := range o.Findings {
		comments, unapproved := ignoreComments(pass.Tree, finding.File), 0
		silenced := false
		for _, line := range []int{finding.Line - 1, finding.Line} {
			if comment, found := comments[line]; !found || !comment.silences(finding) {
				continue
			} else if managed || pass.Honors(finding.File, line) {
				silenced = true
			} else {
				unapproved = line
			}
		}
		if silenced {
			o.Silenced = append(o.Silenced, finding)
			continue
		}
		if unapproved == 0 && !managed {
			unapproved = ownUnapprovedComment(pass, finding)
		}
		if unapproved > 0 {
			why := fmt.Sprintf("the new comment at line %d silences nothing until a person approves it", unapproved)
			finding.Help = strings.TrimPrefix(finding.Help+"; "+why, "; ")
		}
		kept = append(kept, finding)
	}
	o.Findings = kept
}

// ownUnapprovedComment returns the line of the check's own unapproved comment
// that is nearest above a finding, or else the first, or 0.
func ownUnapprovedComment(pass *checks.Pass, finding checks.Finding) (line int) {
	if len(pass.Unapproved[finding.File]) == 0 {
		return 0
	}
	for _, comment := range ownComments(pass.Tree, pass.Check, finding.File) {
		if !pass.Honors(finding.File, comment.Line) && (line == 0 || comment.Line <= finding.Line) {
			line = comment.Line
		}
	}
	return line
}

type (
	ignoresKey  string
	linesKey    string
	commentsKey struct {
		check *checks.Check
		name  string
	}
)

// ownComments returns what [checks.Check.Comments] finds in a file.
func ownComments(tree *checks.Tree, check *checks.Check, name string) []checks.Comment {
	if check.Comments == nil {
		return nil
	}
	comments, _ := checks.Shared(tree, commentsKey{check, name}, func() ([]checks.Comment, error) {
		content, err := tree.ReadFile(name)
		if err != nil {
			return nil, err // What cannot be read silences nothing.
		}
		return check.Comments(name, content), nil
	})
	return comments
}

// ignoreComments returns the comments of a file by line.
func ignoreComments(tree *checks.Tree, name string) map[int]ignoreComment {
	comments, _ := checks.Shared(tree, ignoresKey(name), func() (map[int]ignoreComment, error) {
		comments := map[int]ignoreComment{}
		if !bytes.Contains(readText(tree, name), []byte(ignoreWord)) {
			return comments, nil
		}
		for i, line := range sourceLines(tree, name) {
			if comment, found := parseIgnore(line); found {
				comment.line = i + 1
				comments[comment.line] = comment
			}
		}
		return comments, nil
	})
	return comments
}

// readText returns nothing for a file that cannot be read or is binary, so that
// images and videos are never loaded.
func readText(tree *checks.Tree, name string) []byte {
	file, err := tree.FS().Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	const sniffBytes = 8000 // As far as git looks.
	if head, _ := io.ReadAll(io.LimitReader(file, sniffBytes)); bytes.IndexByte(head, 0) >= 0 {
		return nil
	}
	content, _ := tree.ReadFile(name)
	return content
}

func parseIgnore(line string) (comment ignoreComment, found bool) {
	before, after, found := strings.Cut(line, ignoreWord)
	if !found || strings.TrimLeft(after, " \t") == after {
		return comment, false
	}
	for _, opener := range []string{"<!--", "{{/*", "/*", "//", "#", "--", ";"} {
		code, isComment := strings.CutSuffix(strings.TrimSpace(before), opener)
		if !isComment {
			continue
		}
		comment.alone = strings.Trim(code, " \t>\ufeff") == ""
		// The names are joined by commas; what follows them is the reason.
		for entry := range strings.SplitSeq(after, ",") {
			name, reason, _ := strings.Cut(strings.TrimSpace(entry), " ")
			if name = strings.TrimRight(name, "->*/}:"); name != "" {
				comment.names = append(comment.names, name)
			}
			if reason != "" {
				break
			}
		}
		break
	}
	return comment, comment.names != nil
}

func sourceLines(tree *checks.Tree, name string) []string {
	lines, _ := checks.Shared(tree, linesKey(name), func() ([]string, error) {
		content, err := tree.ReadFile(name)
		return strings.Split(strings.TrimPrefix(string(content), "\ufeff"), "\n"), err
	})
	return lines
}

// sourceLine returns a line of a file, or nothing if there is no such line.
func sourceLine(tree *checks.Tree, name string, number int) string {
	lines := sourceLines(tree, name)
	if number < 1 || number > len(lines) {
		return ""
	}
	return strings.TrimSuffix(lines[number-1], "\r")
}
