package verdict

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/session/snapshot"
)

// DescribePush lists the files that a push would change on the remote.
func (r *Run) DescribePush(ctx context.Context, push Push) (lines []string, err error) {
	t, err := r.treeOfRepository(push.Dir)
	if err != nil || t.Repo() == nil {
		return nil, err
	}
	now, err := t.disk(ctx)
	if err != nil {
		return nil, err
	}
	const maxRefs = 3
	for i, ref := range push.Refs {
		if i == maxRefs {
			return append(lines, fmt.Sprintf("and %d more branches or tags", len(push.Refs)-i)), nil
		}
		if ref.Source == "" {
			lines = append(lines, "Deletes "+ref.Destination)
			continue
		}
		c, err := t.commitsOf(ctx, push, ref, now)
		if err != nil {
			return nil, err
		}
		before, err := t.Commit(ctx, c.base)
		if err != nil {
			return nil, err
		}
		lines = append(lines, t.describe("Sends to "+ref.Destination, before, c.files)...)
	}
	return lines, nil
}

// DescribePresent lists the files that have changed since the run began.
func (r *Run) DescribePresent(ctx context.Context, dir string) ([]string, error) {
	t := cmp.Or(holder(r.entered(), project.Resolve(dir)), r.own())
	before, now, err := t.compare(ctx)
	if err != nil {
		return nil, err
	}
	return t.describe("Changed in this run", before, now), nil
}

// describe gives the size of a change and names its first files, pages with their titles.
func (t *tree) describe(heading string, before, after snapshot.Snapshot) []string {
	const maxNamed, maxCounted = 8, 200
	names := snapshot.Differing(before, after)
	var pages, others []string
	added, removed := 0, 0
	for _, name := range names[:min(len(names), maxCounted)] {
		old, _ := t.Content(before[name]) // What cannot be read counts as empty.
		content, _ := t.Content(after[name])
		more, fewer := countLines(old, content)
		added, removed = added+more, removed+fewer
		line := "changed " + name
		if !after[name].Exists() {
			line, content = "deleted "+name, old
		} else if !before[name].Exists() {
			line = "new " + name
		}
		if title := titleOf(name, content); title != "" {
			pages = append(pages, fmt.Sprintf("%s: %q", line, text.Clip(title, 120)))
		} else {
			others = append(others, line)
		}
	}
	size := fmt.Sprintf("%s: files: %d, lines: +%d -%d", heading, len(names), added, removed)
	if len(names) > maxCounted {
		size += fmt.Sprintf(" in the first %d", maxCounted)
	}
	named := slices.Concat(pages, others)
	if len(names) > maxNamed {
		named = append(named[:maxNamed], fmt.Sprintf("and %d more", len(names)-maxNamed))
	}
	return append([]string{size}, named...)
}

// countLines counts the lines that only the new content has, and those that only the old has.
func countLines(old, content []byte) (added, removed int) {
	if bytes.IndexByte(old, 0) >= 0 || bytes.IndexByte(content, 0) >= 0 {
		return 0, 0
	}
	balance := map[string]int{}
	for line := range bytes.Lines(old) {
		balance[string(line)]--
	}
	for line := range bytes.Lines(content) {
		balance[string(line)]++
	}
	for _, count := range balance {
		added, removed = added+max(count, 0), removed+max(-count, 0)
	}
	return added, removed
}

func titleOf(name string, content []byte) string {
	if !page.IsMarkdown(name) {
		return ""
	}
	field, _ := page.New(name, content).Front().Field("title")
	title, _ := field.Value.(string)
	return title
}
