package site

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
)

// Publishes is [checks.Check.Publishes]: it returns the pages of the pass that
// are published now, and were drafts, scheduled or expired before the change.
func Publishes(ctx context.Context, pass *checks.Pass) ([]string, error) {
	if !mayChangePages(pass.Tree) {
		return nil, nil
	}
	before, err := pass.Before()
	if err != nil {
		return nil, err
	}
	oldNames := map[string]string{}
	for _, file := range pass.Change.Files {
		oldNames[file.Path] = file.OldPath()
	}
	past := &checks.Pass{Tree: before, Check: pass.Check}
	for _, name := range pass.Files {
		past.Files = append(past.Files, cmp.Or(oldNames[name], name))
	}
	now, nowErr := Load(ctx, pass)
	then, thenErr := Load(ctx, past)
	if err := cmp.Or(nowErr, thenErr); err != nil {
		return nil, err
	}
	var published []string
	for i, name := range pass.Files {
		is, was := now.Page(name), then.Page(past.Files[i])
		if is != nil && was != nil && is.State == Published && was.State != Published {
			published = append(published, name)
		}
	}
	return published, nil
}

// mayChangePages reports whether a tree's change can alter which of a site's
// earlier pages are published, or where. A new page or a new body cannot.
func mayChangePages(tree *checks.Tree) bool {
	if tree.Change != nil && slices.ContainsFunc(tree.Change.Outside, func(file checks.ChangedFile) bool {
		return file.Kind != checks.Added && page.IsContent(file.OldPath())
	}) {
		return true
	}
	return tree.Change != nil && slices.ContainsFunc(tree.Change.Files, func(file checks.ChangedFile) bool {
		switch {
		case !Holds(tree, file.Path) && !Holds(tree, file.OldPath()), tree.Quick && !isTouched(tree, file):
			return false
		case !IsContent(tree, file.Path) || !page.IsContent(file.Path):
			return file.Kind == checks.Renamed && page.IsContent(file.From) || !isMedia(file.Path)
		case file.Kind != checks.Modified:
			return file.Kind != checks.Added || strings.Contains(path.Base(file.Path), "index.")
		}
		before, beforeErr := tree.Change.Before(file.Path)
		after, afterErr := tree.ReadFile(file.Path)
		return beforeErr != nil || afterErr != nil ||
			!bytes.Equal(before[:page.New(file.Path, before).BodyStart()],
				after[:page.New(file.Path, after).BodyStart()])
	})
}

// isMedia reports whether a file is a picture, a style sheet or the like, from which no page is made.
func isMedia(name string) bool {
	return slices.Contains(strings.Fields(".png .jpg .jpeg .gif .webp .avif .svg .ico .pdf .mp4 .mp3 .woff2 "+
		".css .scss .js"), path.Ext(name))
}
