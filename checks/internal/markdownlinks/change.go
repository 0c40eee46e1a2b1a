package markdownlinks

import (
	"bytes"
	"path"
	"reflect"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/git"
	"github.com/gatepost/gatepost/internal/base/parallel"
)

// moves is what a change did to names.
type moves struct {
	// to holds the present name of each file that is gone, or "" if it has none.
	to map[string]string
	// from holds the earlier name of each file that was renamed.
	from map[string]string
}

type movesKey struct{}

// moves also takes a deleted file for renamed if one added file has its content.
func (c *checker) moves() moves {
	all, _ := checks.Shared(c.tree, movesKey{}, func() (moves, error) {
		m := moves{map[string]string{}, map[string]string{}}
		if c.tree.Change == nil {
			return m, nil
		}
		var added []string
		for _, file := range c.tree.Change.Files {
			switch file.Kind {
			case checks.Renamed:
				m.to[file.From], m.from[file.Path] = file.Path, file.From
			case checks.Deleted:
				m.to[file.Path] = ""
			case checks.Added:
				added = append(added, file.Path)
			}
		}
		if len(m.to) > len(m.from) {
			c.pairByContent(m, added)
		}
		return m, nil
	})
	return all
}

func (c *checker) pairByContent(m moves, added []string) {
	byHash := map[string][]string{}
	for _, name := range added {
		if content, err := c.tree.ReadFile(name); err == nil && len(content) > 0 {
			byHash[checks.Hash(content)] = append(byHash[checks.Hash(content)], name)
		}
	}
	for old, now := range m.to {
		if now != "" || len(byHash) == 0 {
			continue
		}
		if content, err := c.tree.Change.Before(old); err == nil && len(byHash[checks.Hash(content)]) == 1 {
			now = byHash[checks.Hash(content)][0]
			m.to[old], m.from[now] = now, old
		}
	}
}

// wasRemoved tells a file that the change took away, which no generator supplies.
func (c *checker) wasRemoved(name string) bool {
	_, removed := c.moves().to[name]
	return removed
}

// before returns a checker of the project as it was, or nil if that is not known.
func (c *checker) before() *checker {
	tree, err := c.tree.Before()
	if err != nil {
		return nil
	}
	return &checker{ctx: c.ctx, tree: tree, ignore: c.ignore}
}

// reportBroken reports the links that led somewhere before the change and no
// longer do, in the files that wanted accepts.
func (c *checker) reportBroken(pass *checks.Pass, wanted func(name string) bool) error {
	isGone := func(file checks.ChangedFile) bool { return file.Kind == checks.Deleted || file.Kind == checks.Renamed }
	if !slices.ContainsFunc(pass.Change.Files, c.mayBreakLinks) && !slices.ContainsFunc(pass.Change.Outside, isGone) {
		return nil
	}
	if _, err := pass.Before(); err != nil {
		return err
	}
	names := slices.DeleteFunc(c.projectFiles(), func(name string) bool { return !wanted(name) })
	parallel.For(len(names), func(i int) {
		doc, err := c.load(names[i])
		if err != nil || c.ctx.Err() != nil {
			return
		}
		for _, f := range c.faults(doc) {
			if old, existed := c.earlier(f); c.hasUnknownPast(f.file) || existed &&
				(old.state == found || old.state == unknown && c.wasRemoved(f.file)) {
				finding := c.describe(f)
				if finding.New = true; f.state == doubtful { // It was a page of the project's own.
					finding.Severity = checks.Error
				}
				pass.Report(finding)
			}
		}
	})
	return c.ctx.Err()
}

// hasUnknownPast reports whether the baseline cannot tell if a link to a file was sound.
func (c *checker) hasUnknownPast(name string) bool {
	return c.tree.Change != nil && slices.ContainsFunc(c.tree.Change.Files,
		func(file checks.ChangedFile) bool { return file.Unknown && file.Path == name })
}

// earlier returns where a link led before the change, if its file had it then.
func (c *checker) earlier(f fault) (target, bool) {
	before := c.before()
	if before == nil {
		return target{}, false
	}
	name := f.doc.Name
	if old, renamed := c.moves().from[name]; renamed {
		name = old
	}
	doc, err := before.load(name)
	if err != nil || !slices.ContainsFunc(doc.links, func(link page.Link) bool { return link.URL == f.link.URL }) {
		return target{}, false
	}
	return before.follow(doc, f.link), true
}

// mayBreakLinks reports whether a file lost its name, an anchor or its address,
// or is a site's configuration.
func (c *checker) mayBreakLinks(file checks.ChangedFile) bool {
	base := []byte(path.Base(file.Path))
	_, touched := slices.BinarySearch(c.tree.Touched, file.OldPath())
	switch {
	case c.tree.Quick && !touched:
		return false
	case file.Kind == checks.Deleted, file.Kind == checks.Renamed:
		return true
	case file.Kind == checks.Added:
		return file.Unknown && page.IsMarkdown(file.Path)
	case !page.IsMarkdown(file.Path):
		return bytes.HasPrefix(base, []byte("mkdocs.")) || bytes.HasPrefix(base, []byte("_config.")) ||
			bytes.HasPrefix(base, []byte("docusaurus.config."))
	case c.before() == nil:
		return true
	}
	now, err := c.load(file.Path)
	old, oldErr := c.before().load(file.Path)
	if err != nil || oldErr != nil {
		return false
	}
	for _, key := range []string{"permalink", "slug", "id", "redirect_from"} {
		if !reflect.DeepEqual(c.field(file.Path, key), c.before().field(file.Path, key)) {
			return true
		}
	}
	present := c.anchorsOf(now, now.site)
	for anchor := range c.before().anchorsOf(old, now.site).all {
		if !present.all[anchor] {
			return true
		}
	}
	return false
}

// projectFiles returns the files that git does not ignore, or without git, all.
func (c *checker) projectFiles() (names []string) {
	if repo, err := git.Open(c.tree.Root); err == nil {
		defer repo.Close()
		if names, err := repo.Files(c.ctx); err == nil {
			return names
		}
	}
	c.walk(".", func(string) bool { return false }, func(name string) { names = append(names, name) })
	return names
}

// hadAnchor reports whether a file had an anchor of its own before the change.
func (c *checker) hadAnchor(name, anchor string) bool {
	before := c.before()
	if before == nil {
		return false
	}
	doc, err := before.load(name)
	return err == nil && before.anchorsOf(doc, doc.site).has(anchor)
}
