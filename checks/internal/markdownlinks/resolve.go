package markdownlinks

import (
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/generator"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/git"
	"github.com/gatepost/gatepost/internal/base/lazy"
)

// state says what is known of a link's target.
type state int

const (
	// unknown is a link that is not judged.
	unknown state = iota
	found
	// doubtful is a target that is not there, but that something may supply.
	doubtful
	missing
)

// target is where a link leads.
type target struct {
	state state
	// file is the file that it leads to, or would if that existed. It may be empty.
	file string
	// anchor is set if the file exists and lacks it.
	anchor string
	// reason replaces the usual words for what is wrong.
	reason string
}

// address is a link's URL in parts, decoded.
type address struct{ path, anchor string }

func (a address) isRooted() bool { return strings.HasPrefix(a.path, "/") }

// from returns the name that the path has from a folder, or from root if it starts with a slash.
func (a address) from(dir, root string) string {
	if a.isRooted() {
		dir = root
	}
	return path.Join(dir, a.path)
}

// namesFile tells a path to a file from the address of a page.
func (a address) namesFile() bool { return fileExtension.Get().MatchString(a.path) }

var (
	fileExtension = lazy.Regexp(`(?i)\.(mdx?|markdown|png|jpe?g|gif|svg|webp|avif|mp4|webm|pdf|ipynb)$`)
	notLocal      = lazy.Regexp(`^([a-zA-Z][\w+.-]*:|//|[{$%])|\{[{%]|\$\{|^\.{3}$`)
)

func parseAddress(written string) (address, bool) {
	if (strings.ContainsAny(written, ":{$%") || strings.HasPrefix(written, "//") || written == "...") &&
		notLocal.Get().MatchString(written) {
		return address{}, false
	}
	rest, anchor, _ := strings.Cut(strings.TrimSpace(written), "#")
	rest, _, _ = strings.Cut(rest, "?")
	decode := func(text string) string {
		if decoded, err := url.PathUnescape(text); err == nil {
			return decoded
		}
		return text
	}
	anchor, _, _ = strings.Cut(anchor, ":~:")
	return address{decode(rest), decode(anchor)}, true
}

// follow finds the file and the anchor that a link leads to.
func (c *checker) follow(doc *document, link page.Link) target {
	written := link.URL
	if doc.site.Kind == generator.Jekyll {
		written = c.expandLiquid(doc.site, written)
	}
	a, local := parseAddress(written)
	if !local || isFragmentOfPages(doc) && !a.isRooted() {
		return target{}
	}
	t := target{state: found, file: doc.Name}
	if a.path != "" {
		t = c.resolve(doc, a)
	}
	if t.state == found {
		return c.findAnchor(doc, t, a.anchor)
	}
	if slices.ContainsFunc(c.ignore, func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, a.path) || doublestar.MatchUnvalidated(glob, "/"+t.file)
	}) {
		return target{}
	}
	if t.state == missing && c.maySupply(doc.site, t.file) && !c.wasRemoved(t.file) {
		return target{}
	}
	if t.state == missing && doc.site.Kind == generator.GitHub && templateName.Get().MatchString(doc.Name) &&
		!c.wasRemoved(t.file) {
		t.state = doubtful
	}
	return t
}

// templateName matches a file that is there to be copied, whose links are blanks to fill in.
var templateName = lazy.Regexp(`(?i)(^|/)templates/|(^|[/._-])template\.\w+$`)

// isFragmentOfPages tells a file whose text is shown at other addresses than its own.
func isFragmentOfPages(doc *document) bool {
	name := "/" + strings.ToLower(doc.Name)
	return strings.Contains(name, "/issue_template") || strings.Contains(name, "/pull_request_template") ||
		strings.Contains(name, "_templates/") && strings.Contains(name, "/.gitlab/") ||
		doc.site.IsPart(doc.Name)
}

func (c *checker) resolve(doc *document, a address) target {
	switch doc.site.Kind {
	case generator.MkDocs:
		return c.inMkDocs(doc, a)
	case generator.Docusaurus:
		return c.inDocusaurus(doc, a)
	case generator.Jekyll:
		return c.inJekyll(doc, a)
	case generator.Other:
		return c.inOther(doc, a)
	}
	return c.onGitHub(doc, a)
}

// first returns the first of the files that exists, or else the first as missing.
func (c *checker) first(names ...string) target {
	if i := slices.IndexFunc(names, c.exists); i >= 0 {
		return target{state: found, file: names[i]}
	}
	return target{state: missing, file: names[0]}
}

func (c *checker) onGitHub(doc *document, a address) target {
	name := a.from(path.Dir(doc.Name), ".")
	if _, inside := generator.Within(".", name); !inside {
		return c.outsideProject(name)
	}
	t := c.first(name)
	if t.state == missing && a.isRooted() {
		if top := c.repositoryTop(); top != "." {
			return c.outsideProject(path.Join(top, a.path))
		}
	}
	if t.state == found {
		if t.reason = c.whyNotInGit(doc, name); t.reason != "" {
			t.state = missing
		}
		return t
	}
	// A wiki and GitHub Pages serve a page without its extension, or as HTML.
	if source := strings.TrimSuffix(name, ".html") + ".md"; c.exists(source) {
		return target{state: doubtful, file: name, reason: "GitHub shows the file only as " + path.Base(source)}
	}
	if strings.Contains("/"+doc.Name, "/src/") && (strings.HasSuffix(name, ".html") || path.Ext(name) == "") {
		return target{} // Documentation that is built from source code, as by rustdoc.
	}
	return t
}

// whyNotInGit says why a file or folder is only on this disk, so that neither a reader nor CI finds it.
func (c *checker) whyNotInGit(doc *document, name string) string {
	if c.tree.Quick || name == "." || c.tree.Overlay[name] != nil {
		return "" // The answer after an edit does not wait for git.
	} else if c.entry(name).IsDir() && !c.isFolder(name) {
		return name + " is an empty folder, which git does not keep"
	}
	ignored, _ := checks.Shared(c.tree, allIgnoredKey{}, func() (map[string]bool, error) {
		repo, err := git.Open(c.tree.Root)
		if err != nil {
			return nil, err
		}
		defer repo.Close()
		names, err := repo.Ignored(c.ctx)
		set := map[string]bool{}
		for _, name := range names {
			set[path.Clean(name)] = true
		}
		return set, err
	})
	isIgnored := func(name string) bool {
		for !ignored[name] && name != path.Dir(name) {
			name = path.Dir(name)
		}
		return ignored[name]
	}
	if isIgnored(name) && !isIgnored(doc.Name) {
		return "git ignores " + name + ", so readers do not get it"
	}
	return ""
}

type allIgnoredKey struct{}

// repositoryTop returns the way from the project up to the top of its repository.
func (c *checker) repositoryTop() string {
	repo, err := git.Open(c.tree.Root)
	if err != nil {
		return "."
	}
	defer repo.Close()
	return path.Clean(strings.Repeat("../", strings.Count(repo.Prefix(), "/")))
}

var branch = lazy.Regexp(`^(\.\.|main|master|dev|develop|gh-pages|v?\d[\w.-]*)/`)

// outsideProject judges a name that starts with "../". Above the top of a
// repository, GitHub has its branches, and above those its issues and the like.
func (c *checker) outsideProject(name string) target {
	rest, inRepository := strings.CutPrefix(name, c.repositoryTop()+"/")
	if inRepository && !strings.HasPrefix(rest, "../") {
		if c.tree.Overlay[name] != nil {
			return target{state: found, file: name}
		}
		if _, err := os.Stat(c.tree.Abs(name)); err == nil {
			return target{}
		}
		return target{state: missing, file: name}
	}
	if rest = strings.TrimPrefix(rest, "../"); branch.Get().MatchString(rest) || path.Ext(rest) == "" {
		return target{}
	}
	return target{state: missing, file: name, reason: "it leads out of the repository"}
}

// inOther judges only what names a file, as every generator resolves that alike.
func (c *checker) inOther(doc *document, a address) target {
	name := a.from(path.Dir(doc.Name), ".")
	candidates := []string{name}
	for dir := path.Dir(doc.Name); ; dir = path.Dir(dir) {
		candidates = append(candidates, path.Join(dir, a.path), path.Join(dir, "public", a.path),
			path.Join(dir, "static", a.path))
		if dir == "." {
			break
		}
	}
	// The page may be served as a folder, and mdBook reads README.md as index.md.
	candidates = append(candidates, path.Join(strings.TrimSuffix(doc.Name, path.Ext(doc.Name)), a.path))
	if path.Base(name) == "index.md" {
		candidates = append(candidates, path.Join(path.Dir(name), "README.md"))
	}
	t := c.first(candidates...)
	_, inside := generator.Within(".", name)
	if t.state == found && (t.file != name || !a.namesFile()) ||
		t.state == missing && (!a.namesFile() || a.isRooted() || !inside || strings.ContainsAny(a.path[:1], "~@")) &&
			!c.wasRemoved(name) {
		return target{}
	}
	return t
}

// maySupply reports whether a file that is not there is in a submodule that is
// not checked out, or is one that a site's build makes, which git would ignore.
func (c *checker) maySupply(site *generator.Site, name string) bool {
	for line := range strings.Lines(generator.Read(c.tree, ".gitmodules")) {
		key, dir, _ := strings.Cut(line, "=")
		dir = strings.TrimSpace(dir)
		if _, below := generator.Within(dir, name); strings.TrimSpace(key) == "path" && below && !c.isFolder(dir) {
			return true
		}
	}
	if site.Kind == generator.GitHub || name == "" {
		return false
	}
	ignored, _ := checks.Shared(c.tree, ignoredKey(name), func() (bool, error) {
		repo, err := git.Open(c.tree.Root)
		if err != nil {
			return false, err
		}
		defer repo.Close()
		_, err = repo.Run(c.ctx, "check-ignore", "--quiet", "--no-index", "--", name)
		return err == nil, nil
	})
	return ignored
}

type ignoredKey string

// doubt softens a missing target where a plugin may make it: in a folder that
// has no files, or by a name that the configuration knows.
func (c *checker) doubt(site *generator.Site, t target) target {
	if t.state != missing || c.wasRemoved(t.file) || !site.MakesPages(c.tree) {
		return t
	}
	if t.file == "" || !c.isFolder(path.Dir(t.file)) || strings.Contains(site.Config, path.Base(t.file)) {
		t.state = doubtful
	}
	return t
}
