package checktest

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks"
)

// RunChange is like [RunText] for a change. The archive's files below before/
// are the project as it was, and the others the project as it is. The check's
// files are those that differ.
func RunChange(tb testing.TB, check *checks.Check, archive string, options ...Option) Result {
	tb.Helper()
	before, now := map[string][]byte{}, map[string][]byte{}
	for name, content := range unpack([]byte(archive)) {
		if old, earlier := strings.CutPrefix(name, "before/"); earlier {
			before[old], _, _ = extract(old, content)
		} else {
			now[name] = content
		}
	}
	change := &checks.Change{Before: func(name string) ([]byte, error) {
		if content, existed := before[name]; existed {
			return content, nil
		}
		return nil, fs.ErrNotExist
	}}
	var changed []string
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(now))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		old, existed := before[name]
		content, exists := now[name]
		content, _, _ = extract(name, content) // The run reports a bad comment.
		file := checks.ChangedFile{Path: name, Kind: checks.Modified}
		switch {
		case !exists:
			file.Kind = checks.Deleted
		case !existed:
			file.Kind = checks.Added
		case slices.Equal(old, content):
			continue
		}
		change.Files, changed = append(change.Files, file), append(changed, checks.EscapeGlob(name))
	}
	return run(tb, check, now, append([]Option{Change(change), Match(changed...)}, options...))
}
