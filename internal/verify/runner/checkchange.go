package runner

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
)

// CheckChange is a part of a change that alters what the checks accept: a new
// silencing comment, or a change to a check's settings or recipe. It counts only
// once a person has approved it.
type CheckChange struct {
	File string `json:"file"`
	// Key identifies it. That of a comment survives edits elsewhere in the file;
	// that of a settings file stands for its exact content.
	Key string `json:"key"`
	// Text says what it does, for the person who is asked.
	Text string `json:"text"`
	// Line is that of a comment. It is 0 for a settings file.
	Line int `json:"line,omitempty"`
	// IsLoss says that the change takes something out of the checks' sight. That
	// cannot be undone for them, so it is an error until it is approved.
	IsLoss bool `json:"-"`

	// ofRecipe says that the change is to what a program runs, and not to the whole file.
	ofRecipe bool
}

// CheckChangeRule is the rule under which a [CheckChange] needs approval.
const CheckChangeRule = "check-change"

// Objection asks for a person's approval of the change.
func (c CheckChange) Objection() event.Objection {
	return event.Objection{Rule: CheckChangeRule, Class: event.Tamper, Decision: event.NeedsApproval, Message: c.Text}
}

// CheckChanges lists what the request's change does to the checks, approved or
// not, without running any.
func CheckChanges(req Request) []CheckChange { return newRun(req).checkChanges() }

func (r *run) checkChanges() (changes []CheckChange) {
	if r.Change == nil || r.rules.Empty() {
		return nil
	}
	for _, file := range withoutRenames(r.Change.Files) {
		if r.rules.Settings(file.Path) && (file.Path != BaselineFile || r.baselineGrew()) {
			changes = append(changes, r.settingsChange(file))
		}
	}
	for _, file := range r.Change.Files {
		if file.Kind != checks.Deleted {
			changes = append(changes, r.newComments(file)...)
		}
	}
	for _, rule := range r.rules.list() {
		for _, use := range rule.Checks {
			if change, changed := r.recipeChange(use); changed {
				changes = append(changes, change)
			}
		}
	}
	changes = append(changes, r.losses()...)
	slices.SortFunc(changes, compareChanges)
	return slices.Compact(changes)
}

func compareChanges(a, b CheckChange) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Key, b.Key))
}

// withoutRenames gives each rename as a deletion and an addition.
func withoutRenames(files []checks.ChangedFile) (plain []checks.ChangedFile) {
	for _, file := range files {
		if file.Kind == checks.Renamed {
			plain = append(plain, checks.ChangedFile{Path: file.From, Kind: checks.Deleted})
			file = checks.ChangedFile{Path: file.Path, Kind: checks.Added}
		}
		plain = append(plain, file)
	}
	return plain
}

func (r *run) settingsChange(file checks.ChangedFile) CheckChange {
	change := CheckChange{
		File: file.Path, Key: digest("settings", file.Path, r.hash(file.Path, nil)),
		Text: "a file that tells a check what to accept is " + string(file.Kind),
	}
	if file.Path == BaselineFile {
		change.Text = "the baseline accepts more faults"
	}
	return change
}

// digest is short enough to show, and too long to be matched on purpose.
func digest(parts ...string) string { return checksum.Short(strings.Join(parts, "\x00"), 32) }

// newComments returns the silencing comments of a file that its earlier content lacked.
func (r *run) newComments(file checks.ChangedFile) (changes []CheckChange) {
	present := r.comments(r.now, file.Path)
	if len(present) == 0 {
		return nil
	}
	earlier := map[string]int{}
	if file.Kind != checks.Added {
		// If it cannot be read, all comments are new.
		if content, err := r.Change.Before(file.OldPath()); err == nil && len(content) > 0 {
			before := &checks.Tree{Overlay: map[string][]byte{file.Path: content}}
			for _, comment := range r.comments(before, file.Path) {
				earlier[comment.Text]++
			}
		}
	}
	seen, name := map[string]int{}, cmp.Or(r.links.target(file.Path), file.Path)
	for _, comment := range present {
		if seen[comment.Text]++; seen[comment.Text] > earlier[comment.Text] {
			changes = append(changes, CheckChange{
				File: name, Line: comment.Line,
				Key:  digest("comment", name, comment.Text, fmt.Sprint(seen[comment.Text])),
				Text: "a new comment " + text.Clip(safe(comment.Text), 300),
			})
		}
	}
	return changes
}

// comments returns a file's silencing comments. The text of a gatepost:ignore
// holds the line that it covers, so that moving it to another fault is a change.
func (r *run) comments(tree *checks.Tree, name string) (comments []checks.Comment) {
	if r.rules.Covers(name) || r.rules.readAnything() {
		ignores := ignoreComments(tree, name)
		for _, line := range slices.Sorted(maps.Keys(ignores)) {
			covered := sourceLine(tree, name, line)
			if ignores[line].alone {
				covered += " " + sourceLine(tree, name, line+1)
			}
			comments = append(comments, checks.Comment{Line: line, Text: fmt.Sprintf("silences %s: %s",
				strings.Join(ignores[line].names, ", "), strings.Join(strings.Fields(covered), " "))})
		}
	}
	var asked []*checks.Check
	for _, rule := range r.rules.list() {
		for _, use := range rule.Checks {
			if use.Check.Comments == nil || slices.Contains(asked, use.Check) || !rule.Match.Matches(name) {
				continue
			}
			asked = append(asked, use.Check)
			for _, comment := range ownComments(tree, use.Check, name) {
				comment.Text = "changes " + use.Check.Name + ": " + comment.Text
				comments = append(comments, comment)
			}
		}
	}
	return comments
}
