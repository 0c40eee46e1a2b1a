// Package site tells checks what only Hugo knows about a project's site: how
// it is configured, what each source file resolves to, whether it builds, and
// where the rendered links lead.
//
// Hugo runs in a child process, once per tree however many checks ask, and
// never writes to the project. File names are relative to the project, with
// forward slashes.
package site

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// ErrNoSite is returned for a project that has no Hugo site.
var ErrNoSite = errors.New("no Hugo site found; set hugo.dir in gatepost.yaml")

// Site is a project's Hugo site as Hugo reads it.
type Site struct {
	// Dir is the site's folder.
	Dir string
	Settings

	pages map[string]*Page
}

type (
	// Settings is the part of Hugo's configuration that checks need.
	Settings = wire.Settings
	// DateKeys lists the front matter keys that give each date of a page.
	DateKeys = wire.DateKeys
	// Page is what Hugo resolves for one content file, cascade included.
	Page = wire.Page
	// State says whether a page is published at the time of the run, or why not.
	State = wire.State
	// Link is a rendered link, at the place in the source that made it.
	Link = wire.Link
)

// The states of a page.
const (
	Published  = wire.Published
	Ignored    = wire.Ignored
	Resource   = wire.Resource
	Unrendered = wire.Unrendered
	Draft      = wire.Draft
	Expired    = wire.Expired
	Future     = wire.Future
)

type pagesKey string

// Load returns the site with the pages of the pass's files, without rendering
// it. Content that breaks the build is no error here. An error means that
// there is no site ([ErrNoSite]) or that Hugo could not load its
// configuration. Checks return Explain(pass, err).
func Load(ctx context.Context, pass *checks.Pass) (*Site, error) {
	hugo, err := clientOf(pass.Tree)
	if err != nil {
		return nil, err
	}
	return checks.Shared(pass.Tree, pagesKey(strings.Join(pass.Files, "\x00")), func() (*Site, error) {
		response, err := hugo.ask(ctx, wire.Request{Question: wire.AskPages, Files: pass.Files})
		if err != nil {
			return nil, err
		}
		site := &Site{Dir: hugo.options.Dir, Settings: response.Settings, pages: make(map[string]*Page, len(response.Pages))}
		for i := range response.Pages {
			site.pages[response.Pages[i].File] = &response.Pages[i]
		}
		return site, nil
	})
}

// Explain turns an error of this package into a check's result. Where the
// check is not at fault (the site does not build, which hugo.build reports, or
// something was held back for lack of trust) it marks the pass as skipped and
// returns nil. Otherwise it returns err.
func Explain(pass *checks.Pass, err error) error {
	if obstacle, ok := errors.AsType[*wire.Obstacle](err); ok && !obstacle.Unbuildable {
		pass.Skip(obstacle.Reason)
		return nil
	}
	return err
}

// Page returns what Hugo resolves for a file of the pass. It is nil if Hugo
// does not read the file as a page, or could not read it. Of a file that
// serves several languages, it is the first language's page.
func (s *Site) Page(name string) *Page { return s.pages[name] }

// Location returns the time zone of a file's language.
func (s *Site) Location(name string) (*time.Location, error) {
	if page := s.Page(name); page != nil {
		return time.LoadLocation(page.TimeZone)
	}
	return time.LoadLocation(s.TimeZone)
}

// ExternalLinks returns the http and https links to other sites that the
// files of the pass render, drafts and scheduled pages included, sorted by
// file and position. Links that a layout adds to a page are left out.
func (s *Site) ExternalLinks(ctx context.Context, pass *checks.Pass) ([]Link, error) {
	response, err := ask(ctx, pass, wire.Request{Question: wire.AskExternal})
	return response.Links, err
}

// ReportBuild reports what keeps the site from building. With a change, only
// the pages that it can have affected are rendered.
func ReportBuild(ctx context.Context, pass *checks.Pass) error {
	_, err := ask(ctx, pass, wire.Request{Question: wire.AskBuild})
	return err
}

// ReportLinks reports the internal links that lead nowhere in the files of the
// pass, in the templates that they use, and wherever a change can have broken
// one. URL paths that match a glob of ignore count as published.
func ReportLinks(ctx context.Context, pass *checks.Pass, ignore []string) error {
	_, err := ask(ctx, pass, wire.Request{Question: wire.AskLinks, Ignore: ignore})
	return err
}

// ask asks about the files of a pass, and reports what was found to it.
func ask(ctx context.Context, pass *checks.Pass, request wire.Request) (wire.Response, error) {
	hugo, err := clientOf(pass.Tree)
	if err != nil {
		return wire.Response{}, err
	}
	if name, found := hugo.folders.firstInOtherSite(pass.Root, pass.Files); found {
		pass.Skip(fmt.Sprintf("%s is not part of the site in %s; set hugo.dir, or give its site a gatepost.yaml of its own", name, hugo.folders.Dir))
	}
	pass.Examined(slices.DeleteFunc(slices.Clone(pass.Files), func(name string) bool { return !hugo.folders.Holds(name) })...)
	request.Files = pass.Files
	response, err := hugo.ask(ctx, request)
	for _, finding := range response.Findings {
		finding.Finding.Key, finding.Finding.New = finding.Key, finding.New
		pass.Report(finding.Finding)
	}
	for _, reason := range response.Incomplete {
		pass.Incomplete(reason)
	}
	return response, err
}
