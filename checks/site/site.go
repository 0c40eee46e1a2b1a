// Package site tells checks what only Hugo knows about a project's site: how
// it is configured, what each source file resolves to, whether it builds, and
// where the rendered links lead.
//
// Hugo runs in a child process, once per site and tree however many checks ask,
// and never writes to the project. File names are relative to the project, with
// forward slashes.
package site

import (
	"context"
	"errors"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// ErrNoSite is returned for a project that has no Hugo site.
var ErrNoSite = errors.New("no Hugo site found; set hugo.dir in gatepost.yaml")

// Site is what Hugo reads of a project's sites.
type Site struct {
	settings []Settings
	pages    map[string]*Page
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

// Load returns the sites with the pages of the pass's files, without rendering
// them. Content that breaks the build is no error here. An error means that
// there is no site ([ErrNoSite]) or that Hugo could not load a site's
// configuration. Checks return Explain(pass, err).
func Load(ctx context.Context, pass *checks.Pass) (*Site, error) {
	clients, err := clientsOf(pass.Tree)
	if err != nil {
		return nil, err
	}
	return checks.Shared(pass.Tree, pagesKey(strings.Join(pass.Files, "\x00")), func() (*Site, error) {
		site := &Site{pages: make(map[string]*Page, len(pass.Files))}
		for _, hugo := range clients {
			files := filesOf(hugo, clients, pass.Files)
			if len(files) == 0 && len(clients) > 1 {
				continue
			}
			response, err := hugo.ask(ctx, wire.Request{Question: wire.AskPages, Files: files})
			if err != nil {
				return nil, err
			}
			site.settings = append(site.settings, response.Settings)
			for i := range response.Pages {
				site.pages[response.Pages[i].File] = &response.Pages[i]
			}
		}
		return site, nil
	})
}

// Explain turns an error of this package into a check's result. It blocks the
// pass if the site does not build, which hugo.build reports, and skips it if
// something was refused for lack of trust. Any other error it returns.
func Explain(pass *checks.Pass, err error) error {
	switch failure, ok := errors.AsType[*wire.Failure](err); {
	case !ok || failure.Kind == wire.Lacking:
		return err
	case failure.Kind == wire.Broken:
		pass.Block(failure.Reason)
	default:
		pass.Skip(failure.Reason)
		pass.Incomplete(failure.Reason) // A check that has found errors all the same still says so.
	}
	return nil
}

// Page returns what Hugo resolves for a file of the pass. It is nil if Hugo
// does not read the file as a page, or could not read it. Of a file that
// serves several languages, it is the first language's page.
func (s *Site) Page(name string) *Page { return s.pages[name] }

// SettingsOf returns the settings of the site in whose content a file lies.
func (s *Site) SettingsOf(name string) (settings Settings, isContent bool) {
	for _, settings := range s.settings {
		if settings.IsContent(name) {
			return settings, true
		}
	}
	return Settings{}, false
}

// IsContent reports whether a file lies in a content folder.
func (s *Site) IsContent(name string) bool {
	_, isContent := s.SettingsOf(name)
	return isContent
}

// Unconfigured returns sites that have Hugo's default settings and no pages,
// for a check that goes on when [Load] fails.
func Unconfigured(tree *checks.Tree, dates DateKeys) *Site {
	site := &Site{}
	for _, folders := range foldersOf(tree) {
		site.settings = append(site.settings, Settings{ContentDirs: folders.Content, DateKeys: dates})
	}
	return site
}

// ExternalLinks returns the http and https links to other sites that the
// files of the pass render, drafts and scheduled pages included. If no change
// is checked, those that layouts and menus put on the pages are among them.
func ExternalLinks(ctx context.Context, pass *checks.Pass) (links []Link, err error) {
	responses, err := ask(ctx, pass, wire.Request{Question: wire.AskExternal})
	for _, response := range responses {
		links = append(links, response.Links...)
	}
	return links, err
}

// ReportBuild reports what keeps the sites from building.
func ReportBuild(ctx context.Context, pass *checks.Pass) error {
	responses, err := ask(ctx, pass, wire.Request{Question: wire.AskBuild})
	var culprits []checks.Finding
	for _, response := range responses {
		culprits = append(culprits, response.Culprits...)
	}
	if len(culprits) == 0 || !builtBefore(ctx, pass) {
		return err
	}
	for _, finding := range culprits {
		finding.New = true
		pass.Report(finding)
	}
	return &wire.Failure{Kind: wire.Broken, Reason: "the site does not build"}
}

// builtBefore reports whether this machine had all that the sites needed before the change.
func builtBefore(ctx context.Context, pass *checks.Pass) bool {
	before, err := pass.Before()
	if err != nil {
		return false
	}
	_, err = ask(ctx, &checks.Pass{Tree: before, Check: pass.Check, Files: pass.Files},
		wire.Request{Question: wire.AskBuild})
	return err == nil
}

// ReportMoves reports the published addresses that the change leaves dead.
func ReportMoves(ctx context.Context, pass *checks.Pass) error {
	_, err := ask(ctx, pass, wire.Request{Question: wire.AskStable})
	return err
}

// ReportLinks reports the internal links that lead nowhere in the files of the
// pass, in the templates that they use, and wherever a change can have broken
// one. URL paths that match a glob of ignore count as published.
func ReportLinks(ctx context.Context, pass *checks.Pass, ignore []string) error {
	_, err := ask(ctx, pass, wire.Request{Question: wire.AskLinks, Ignore: ignore})
	return err
}
