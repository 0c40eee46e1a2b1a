package policychange

import (
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/gatepost/gatepost/checks"
)

func splitLines(text string) []Line {
	var lines []Line
	for line := range strings.Lines(text) {
		lines = append(lines, Line{len(lines) + 1, strings.TrimSuffix(line, "\n")})
	}
	return lines
}

// diff returns the lines that only one of the texts has.
func diff(before, after string) (removed, added []Line) {
	const rounds = 32
	removed, added = narrow(splitLines(before), splitLines(after), rounds)
	byLine := func(a, b Line) int { return a.Line - b.Line }
	slices.SortFunc(removed, byLine)
	slices.SortFunc(added, byLine)
	return removed, added
}

// narrow takes the common lines out of two lists. The library stops looking
// after a hundred differences, so it gets only the lines that both lists have,
// and what it leaves is compared again.
func narrow(before, after []Line, rounds int) (removed, added []Line) {
	if len(before) == 0 || len(after) == 0 || rounds == 0 {
		return before, after
	}
	old, oldText, removed := shared(before, after)
	now, nowText, added := shared(after, before)
	for _, d := range lcs.DiffLines(oldText, nowText) {
		lost, gained := narrow(old[d.Start:d.End], now[d.ReplStart:d.ReplEnd], rounds-1)
		removed, added = append(removed, lost...), append(added, gained...)
	}
	return removed, added
}

// shared splits lines into those whose text others also has, and the rest.
func shared(lines, others []Line) (common []Line, texts []string, rest []Line) {
	known := make(map[string]bool, len(others))
	for _, line := range others {
		known[line.Text] = true
	}
	for _, line := range lines {
		if known[line.Text] {
			common, texts = append(common, line), append(texts, line.Text)
		} else {
			rest = append(rest, line)
		}
	}
	return common, texts, rest
}

// pairRenames calls a file renamed if one that is gone had the same content or,
// failing that, half of its text in common.
func pairRenames(gone, arrived []*version) []File {
	var files []File
	taken := map[*version]bool{}
	pair := func(candidates func(now *version) []*version) {
		for _, now := range arrived {
			if taken[now] {
				continue
			}
			free := slices.DeleteFunc(slices.Clone(candidates(now)), func(old *version) bool { return taken[old] })
			namesake := slices.IndexFunc(free, func(old *version) bool {
				return path.Base(old.name) == path.Base(now.name)
			})
			if len(free) > 0 {
				old := free[max(namesake, 0)]
				files, taken[old], taken[now] = append(files, newFile(checks.Renamed, old, now)), true, true
			}
		}
	}
	byContent := map[string][]*version{}
	for _, old := range gone {
		byContent[old.identity()] = append(byContent[old.identity()], old)
	}
	delete(byContent, "")
	pair(func(now *version) []*version { return byContent[now.identity()] })
	pair(similarTo(slices.DeleteFunc(slices.Clone(gone), func(old *version) bool { return taken[old] })))
	for _, old := range gone {
		if !taken[old] {
			files = append(files, newFile(checks.Deleted, old, &version{}))
		}
	}
	for _, now := range arrived {
		if !taken[now] {
			files = append(files, newFile(checks.Added, &version{}, now))
		}
	}
	return files
}

// identity is the same for files with the same content, and empty for an empty file.
func (v *version) identity() string {
	if v.binary {
		return v.hash
	}
	return v.text
}

// similarTo returns a function that lists the files with which another shares
// half of its text, the most alike first.
func similarTo(gone []*version) func(now *version) []*version {
	const tooCommon = 50 // A line in more files tells none apart, and would make the search quadratic.
	type holder struct {
		file  *version
		count int
	}
	holders := map[string][]holder{}
	for _, old := range gone {
		for line, count := range countLines(old.text) {
			holders[line] = append(holders[line], holder{old, count})
		}
	}
	return func(now *version) []*version {
		common := map[*version]int{}
		for line, count := range countLines(now.text) {
			for _, h := range holders[line][:min(len(holders[line]), tooCommon)] {
				common[h.file] += len(line) * min(count, h.count)
			}
		}
		var alike []*version
		for old, size := range common {
			if 2*size >= max(len(old.text), len(now.text)) {
				alike = append(alike, old)
			}
		}
		slices.SortFunc(alike, func(a, b *version) int {
			if common[a] != common[b] {
				return common[b] - common[a]
			}
			return strings.Compare(a.name, b.name)
		})
		return alike
	}
}

func countLines(text string) map[string]int {
	counts := map[string]int{}
	for line := range strings.Lines(text) {
		counts[line]++
	}
	return counts
}
