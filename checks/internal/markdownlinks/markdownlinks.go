// Package markdownlinks judges the relative links, images and anchors of
// Markdown outside a Hugo site, as GitHub, MkDocs, Docusaurus or Jekyll resolves
// them. What a generator may supply is never an error.
package markdownlinks

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/generator"
	"github.com/gatepost/gatepost/checks/page"
)

// Report judges the links of the pass's Markdown files, and those in any other
// Markdown file that the change has broken. It passes over the files that
// elsewhere accepts, and the targets that a glob of ignore matches.
func Report(ctx context.Context, pass *checks.Pass, ignore []string, elsewhere func(name string) bool) error {
	ours := func(name string) bool { return page.IsMarkdown(name) && !elsewhere(name) }
	c := &checker{ctx: ctx, tree: pass.Tree, ignore: ignore}
	// Files are parsed in lint's order before any link is followed, so that the two can share the trees.
	ahead := &checks.Pass{Tree: pass.Tree, Files: pass.Files}
	_ = page.Each(ctx, ahead, ours, func(p *page.Page) (err error) { // The errors come again below.
		if _, garbled := p.Garbled(); !garbled && !c.isLink(p.Name) {
			_, err = c.load(p.Name)
		}
		return err
	})
	err := page.Each(ctx, pass, ours, func(p *page.Page) error {
		if c.isLink(p.Name) {
			return nil
		}
		if finding, garbled := p.Garbled(); garbled {
			pass.Report(finding)
			return nil
		}
		doc, err := c.load(p.Name)
		if err != nil {
			pass.Incomplete(fmt.Sprintf("the links of %s were not checked: %v", p.Name, err))
			return nil
		}
		for _, fault := range c.faults(doc) {
			pass.Report(c.describe(fault))
		}
		return nil
	})
	if err != nil || pass.Change == nil {
		return err
	}
	return c.reportBroken(pass, func(name string) bool {
		_, judged := slices.BinarySearch(pass.Files, name)
		return !judged && ours(name) && !c.isLink(name)
	})
}

// checker resolves links in one state of the project.
type checker struct {
	ctx    context.Context
	tree   *checks.Tree
	ignore []string
}

// document is what links need of a Markdown file.
type document struct {
	*page.Page
	site    *generator.Site
	links   []page.Link
	outline page.Outline
}

type documentKey string

func (c *checker) load(name string) (*document, error) {
	return checks.Shared(c.tree, documentKey(name), func() (*document, error) {
		p, err := page.Load(c.tree, name)
		if err != nil {
			return nil, err
		}
		site := generator.Of(c.tree, p)
		parsed, err := p.MarkdownIn(site.Dialect())
		if err != nil {
			return nil, err
		}
		return &document{Page: p, site: site, links: p.LinksOf(parsed), outline: p.OutlineOf(parsed)}, nil
	})
}

// fault is a link that leads nowhere.
type fault struct {
	doc  *document
	link page.Link
	target
}

func (c *checker) faults(doc *document) []fault {
	var faults []fault
	for _, link := range doc.links {
		if link.Unused || link.Kind == page.Autolink {
			continue
		}
		if t := c.follow(doc, link); t.state == missing || t.state == doubtful {
			faults = append(faults, fault{doc, link, t})
		}
	}
	return faults
}

// entry returns the file or folder with exactly this name, or nil. Letter case
// counts on any system, as it does where the pages are read.
func (c *checker) entry(name string) fs.DirEntry {
	dir := path.Dir(name)
	if dir != "." && (dir == name || c.entry(dir) == nil) {
		return nil
	}
	return generator.Entries(c.tree, dir)[path.Base(name)]
}

func (c *checker) exists(name string) bool { return name == "." || c.entry(name) != nil }

func (c *checker) isFolder(name string) bool { return len(generator.Entries(c.tree, name)) > 0 }

// isLink tells a symbolic link, whose text is judged where it really lies.
func (c *checker) isLink(name string) bool {
	entry := c.entry(name)
	return entry != nil && entry.Type()&fs.ModeSymlink != 0
}

// walk calls visit for each file below a folder, except in hidden folders, in
// node_modules and in those that skip accepts.
func (c *checker) walk(dir string, skip func(base string) bool, visit func(name string)) {
	for base, entry := range generator.Entries(c.tree, dir) {
		switch name := path.Join(dir, base); {
		case !entry.IsDir():
			visit(name)
		case base[0] != '.' && base != "node_modules" && !skip(base):
			c.walk(name, skip, visit)
		}
	}
}
