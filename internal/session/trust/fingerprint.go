package trust

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/config"
)

// hashLines returns a line with the name and hash of each file of settings.
func hashLines(files map[string]subject) (lines []string) {
	for name, file := range files {
		if !file.Site {
			lines = append(lines, fmt.Sprintf("%q %s", name, file.Hash))
		}
	}
	return lines
}

func fingerprint(lines []string) string {
	slices.Sort(lines)
	return checksum.Of(strings.Join(slices.Compact(lines), "\n"))
}

// hasFingerprint reports whether the project's settings are those on record. It is
// the quick way to a yes for a project with many policies: it reads neither them
// nor the copies in the record.
func hasFingerprint(root string, own *config.Config) bool {
	recorded := recordedFingerprints(root)
	if len(recorded) == 0 {
		return false
	}
	files, err := readSubjects(root, configFiles(own))
	if err != nil {
		return false
	}
	lines := hashLines(files)
	policies, err := findPolicies(root, own)
	if err == nil && policies.Len() > 0 {
		var cached []byte
		cached, err = policies.Cached("trust "+root, func() ([]byte, error) {
			files, err := readSubjects(root, policies.Files())
			return []byte(strings.Join(hashLines(files), "\n")), err
		})
		lines = append(lines, strings.Split(string(cached), "\n")...)
	}
	return err == nil && slices.Contains(recorded, fingerprint(lines))
}

// recordedFingerprints returns that of the project's record or, if it has no
// record, those of its other worktrees.
func recordedFingerprints(root string) (recorded []string) {
	add := func(root string) bool {
		file, err := recordPath(root)
		if err != nil {
			return false
		}
		content, err := os.ReadFile(file)
		if gjson.GetBytes(content, "v").Int() == store.Version {
			recorded = append(recorded, gjson.GetBytes(content, "data.fingerprint").Str)
		}
		return err == nil
	}
	if !add(root) {
		for _, other := range otherWorktrees(root) {
			add(other)
		}
	}
	return recorded
}
