// Package build describes a site that Hugo has read and can render, whichever
// Hugo that is, and makes sense of Hugo's error messages. It does not link Hugo.
package build

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/hugo/layout"
	"github.com/gatepost/gatepost/internal/hugo/output"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// Spec says which state of a site to build.
type Spec struct {
	wire.Options
	Now time.Time
	// Overlay replaces files by project-relative name. Nil hides a file.
	Overlay map[string][]byte
	Kind    Kind
	// StandIns leaves style sheets and scripts unbuilt, and translates the calls
	// that Hugo has removed, so that pages render where the site cannot be built.
	StandIns bool
	// NoTheme, with StandIns, renders only the pages' content, without themes, modules and layouts.
	NoTheme bool
	// LeftOut lists the actions that fail even with stand-ins, and are not run.
	LeftOut []Action
	// KeepHTML keeps the text of the rendered pages.
	KeepHTML bool
	// AfterEdit says that the build serves only narrow answers, so that it need
	// not read images beyond their headers or minify pages.
	AfterEdit bool
	// Watch keeps what [Builder.Update] needs.
	Watch bool
}

// Action is one {{ }} of a template.
type Action struct {
	File string
	// Index counts the file's actions from 0.
	Index, Line int
	// Cause is why it fails.
	Cause string
}

// Kind says which pages a build has.
type Kind int

// The kinds of build.
const (
	// Live has what Hugo publishes now.
	Live Kind = iota
	// Preview also has drafts, scheduled and expired pages.
	Preview
)

// Project returns the project's files, with the overlay.
func (s Spec) Project() fs.FS {
	return (&checks.Tree{Env: checks.Env{Root: s.Root}, Overlay: s.Overlay}).FS()
}

// SiteDir returns the absolute path of the site's folder.
func (s Spec) SiteDir() string { return s.Abs(s.Dir) }

// Abs returns the absolute path of a name that [Spec.Rel] returned.
func (s Spec) Abs(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Root, filepath.FromSlash(name))
}

// Rel returns a path relative to the project. One outside it stays absolute.
func (s Spec) Rel(name string) string {
	if name == s.Root {
		return "."
	}
	if relative, inside := strings.CutPrefix(name, s.Root+string(filepath.Separator)); inside {
		return filepath.ToSlash(relative)
	}
	return name
}

// Read returns a file's content. One that cannot be read, or is no regular file, has none.
func (s Spec) Read(name string) []byte {
	content, replaced := s.Overlay[name]
	if replaced {
		return content
	}
	if info, err := os.Stat(s.Abs(name)); err == nil && info.Mode().IsRegular() {
		content, _ = os.ReadFile(s.Abs(name))
	}
	return content
}

// RestoresFile reports whether the overlay has a file that the disk has not.
func (s Spec) RestoresFile() bool {
	for name, content := range s.Overlay {
		if _, err := os.Lstat(s.Abs(name)); err != nil && content != nil {
			return true
		}
	}
	return false
}

// Has reports whether there is a file of that name.
func (s Spec) Has(name string) bool {
	if content, replaced := s.Overlay[name]; replaced {
		return content != nil
	}
	info, err := os.Stat(s.Abs(name))
	return err == nil && !info.IsDir()
}

// Builder renders a site on demand. Its methods are not safe for concurrent
// use. Whatever goes wrong is recorded in the site's Problems.
type Builder interface {
	Site() *Site
	// Render brings the given outputs up to date in the index, and maybe more.
	Render(outputs []*Output)
	RenderAll()
	// IsComplete reports whether every page was rendered.
	IsComplete() bool
	// Publishers returns the outputs whose rendering may add a file that the
	// index lacks, or all as true if any output may.
	Publishers(address string) (outputs []*Output, all bool)
	// Update brings the builder to another state of the same site. If that
	// might give other results than a new builder would, it returns false,
	// and says whether the builder is still usable for its former state.
	Update(spec Spec) (updated, usable bool)
	// Inputs returns the absolute paths that the build has read or looked for so
	// far. A folder stands for the names in it.
	Inputs() []string
	Close()
}

// Site is what Hugo has read. File names are as [Spec.Rel] returns them.
type Site struct {
	wire.Settings
	// Configured says that Settings are known.
	Configured bool
	// Stopped says that Hugo gave up, so that the index lacks pages.
	Stopped  bool
	Problems []Problem
	// MissingContent is a content folder that the configuration names and that does not exist.
	MissingContent string
	// Refused says what was switched off for lack of trust.
	Refused string

	// Updated lists the files that [Builder.Update] has read anew, in order.
	Updated []string

	Pages []*Page
	// Omitted are the content files that Hugo read and left out, sorted.
	Omitted []string
	// Emptied are the files whose front matter Hugo could not read.
	Emptied map[string]bool
	// IdleAdapters are the content adapters that could not add their pages.
	IdleAdapters []string
	Index        *output.Index

	// ConfigFiles has the main one first.
	ConfigFiles []string
	// TemplateDirs are the layout, data and i18n folders, the project's first.
	TemplateDirs          []string
	StaticDirs, AssetDirs []string
	DisableAliases        bool
	// Deploy holds the flags with which the site is built for its readers.
	Deploy layout.Flags
	// ExampleSettings are the settings with which a theme's example site finds the theme.
	ExampleSettings map[string]any
	// ThemeDirs are the absolute paths of the themes and modules, and
	// OwnThemeDirs of those that the site itself imports.
	ThemeDirs, OwnThemeDirs []string
	// Mounts are all the files and folders that Hugo reads the site from.
	Mounts []string
	// EmptyMounts gives, by the URL path that it would fill, each mounted
	// folder that lies in a submodule which has not been fetched.
	EmptyMounts map[string]string
	// Languages are the keys of the languages.
	Languages []string
	// PagerPath is the segment before a pager's number.
	PagerPath string

	byFile    map[string][]*Page
	byAddress map[string][]*Output
}

// Page is a page in one language. Generated pages have no File.
type Page struct {
	wire.Page
	// ID is the same in every build of the site.
	ID       string
	Language string
	// Outputs has the main one first.
	Outputs []*Output
	// Lists are the pages that may list this one: its sections and terms.
	Lists []*Page
	// Entries is how many pages have this one among their Lists.
	Entries int
	Params  map[string]any
}

// Output is one file that a page publishes.
type Output struct {
	Page            *Page
	Address, Format string
	// Layout is the template's file. It is empty for one of Hugo's own.
	Layout string
	// Alias marks a file that only forwards to the page.
	Alias bool
}

// SetPages replaces the site's pages.
func (s *Site) SetPages(pages []*Page) {
	s.Pages = pages
	s.byFile = make(map[string][]*Page, len(pages))
	s.byAddress = make(map[string][]*Output, len(pages))
	for _, page := range pages {
		if page.File != "" {
			s.byFile[page.File] = append(s.byFile[page.File], page)
		}
		for _, out := range page.Outputs {
			s.byAddress[out.Address] = append(s.byAddress[out.Address], out)
		}
	}
}

// PagesOf returns the pages that a content file makes.
func (s *Site) PagesOf(file string) []*Page { return s.byFile[file] }

// OutputsAt returns the outputs that claim an address.
func (s *Site) OutputsAt(address string) []*Output { return s.byAddress[address] }

// Makers is like OutputsAt, but for a pager returns those of its list.
func (s *Site) Makers(address string) []*Output {
	if outputs := s.byAddress[address]; outputs != nil {
		return outputs
	}
	at := strings.LastIndex(address, "/"+s.PagerPath+"/")
	if at < 0 || !strings.ContainsAny(address[at+len(s.PagerPath):], "0123456789") {
		return nil
	}
	if outputs := s.byAddress[address[:at]+"/index.html"]; outputs != nil {
		return outputs
	}
	return s.byAddress[address[:at]+".html"]
}

// Bundle returns the pages of the nearest bundle that holds a content file.
func (s *Site) Bundle(file string) []*Page {
	for dir := path.Dir(file); s.IsContent(dir) && dir != "."; dir = path.Dir(dir) {
		var pages []*Page
		for _, page := range s.Pages {
			if path.Dir(page.File) == dir && IsIndex(page.File) {
				pages = append(pages, page)
			}
		}
		if pages != nil {
			return pages
		}
	}
	return nil
}

// IsIndex reports whether a content file is the page of its folder.
func IsIndex(file string) bool {
	return strings.HasPrefix(strings.TrimPrefix(path.Base(file), "_"), "index.")
}

// OutputsOf returns the outputs of pages, aliases aside.
func OutputsOf(pages []*Page) []*Output {
	var outputs []*Output
	for _, page := range pages {
		for _, out := range page.Outputs {
			if !out.Alias {
				outputs = append(outputs, out)
			}
		}
	}
	return outputs
}

// Lost reports whether the site lacks anything that pages of an earlier state
// had: an address, or a place in a list, which may have been its last entry.
func (s *Site) Lost(before []*Page) bool {
	now := make(map[string]*Page, len(s.Pages))
	for _, page := range s.Pages {
		now[page.ID] = page
	}
	for _, old := range before {
		page := now[old.ID]
		if page == nil {
			return true
		}
		for _, out := range old.Outputs {
			same := func(o *Output) bool { return o.Address == out.Address && o.Layout == out.Layout }
			if !slices.ContainsFunc(page.Outputs, same) {
				return true
			}
		}
		for _, list := range old.Lists {
			if !slices.ContainsFunc(page.Lists, func(p *Page) bool { return p.ID == list.ID }) {
				return true
			}
		}
	}
	return false
}

// CountFiles returns the number of files that make a page.
func (s *Site) CountFiles() int { return len(s.byFile) }

// IsPager reports whether an address is that of a list's later page, which
// exists only if rendering the list makes it.
func (s *Site) IsPager(address string) bool {
	return s.byAddress[address] == nil && s.Makers(address) != nil
}

// IsPlainFeed reports whether an output is a feed made by Hugo's own template.
func (o *Output) IsPlainFeed() bool { return o.Layout == "" && o.Format == "rss" }

// InContent returns a file's path in its content folder.
func (s *Site) InContent(file string) string {
	for _, dir := range s.ContentDirs {
		if rest, found := strings.CutPrefix(file, dir+"/"); found {
			return "/" + rest
		}
	}
	return "/" + file
}
