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
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
)

// ErrNoSite is returned by [Load] for a project that has no Hugo site.
var ErrNoSite = errors.New("no Hugo site found; set hugo.dir in gatepost.yaml")

// Site is a project's Hugo site as Hugo reads it.
type Site struct {
	// Dir is the site's folder.
	Dir string
	Settings

	pages map[string]*Page
}

// Settings is the part of Hugo's configuration that checks need.
type Settings struct {
	// Version is Hugo's, such as "0.165.0".
	Version string
	// ContentDirs are the folders of the project that are mounted as content.
	ContentDirs []string
	// TimeZone names the default language's zone. Empty means UTC.
	TimeZone string
	// DateKeys says where each date of a page comes from.
	DateKeys DateKeys
	// These say that the site publishes pages that Hugo would leave out.
	BuildDrafts, BuildFuture, BuildExpired bool
}

// DateKeys lists the sources of each date, of which the first that is set
// wins. They are in lower case, and include aliases such as "pubdate" and the
// special sources ":filename", ":filemodtime" and ":git".
type DateKeys struct{ Date, PublishDate, Lastmod, ExpiryDate []string }

// Page is what Hugo resolves for one content file, cascade included.
type Page struct {
	File string
	// Kind is "page", "section", "home", "taxonomy" or "term".
	Kind string
	// URL is the path at which the page is or would be published, if any.
	URL string
	// TimeZone names the zone of the page's language. Empty means UTC.
	TimeZone string
	// A date that is not set is zero.
	Date, PublishDate, Lastmod, ExpiryDate time.Time
	Draft                                  bool
	State                                  State
}

// State says whether a page is published at the time of the run, or why not.
type State string

// The states of a page. Of several reasons, the first here is given.
const (
	Published State = "published"
	// Resource is a content file inside a leaf bundle, which has no URL.
	Resource State = "resource"
	// Unrendered is a headless page, or one whose build.render is not always.
	Unrendered State = "unrendered"
	Draft      State = "draft"
	Expired    State = "expired"
	Future     State = "future"
)

// Link is a rendered link, at the place in the source that made it.
type Link struct {
	URL  string
	File string
	// Line and Column count from 1, columns in characters. Zero is unknown.
	Line, Column int
}

// Load returns the site as soon as Hugo has read its content, without waiting
// for it to be rendered. Content that breaks the build is no error here: Page
// is then nil for the files that Hugo could not read. An error means that
// there is no site ([ErrNoSite]) or that Hugo could not load its
// configuration. Checks return Explain(pass, err).
func Load(_ context.Context, _ *checks.Pass) (*Site, error) {
	return nil, errors.ErrUnsupported
}

// Explain turns an error of this package into a check's result. Where the
// check is not at fault (the site does not build, which hugo.build reports, or
// something was held back for lack of trust) it marks the pass as skipped and
// returns nil. Otherwise it returns err.
func Explain(_ *checks.Pass, err error) error { return err }

// Page returns what Hugo resolves for a file. It is nil if Hugo does not read
// the file as a page, or could not read it. Of a file that serves several
// languages, it is the first language's page.
func (s *Site) Page(name string) *Page { return s.pages[name] }

// IsContent reports whether a file lies in one of the site's content folders.
func (s Settings) IsContent(name string) bool {
	for _, dir := range s.ContentDirs {
		if dir == "." || name == dir || strings.HasPrefix(name, dir+"/") {
			return true
		}
	}
	return false
}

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
func (s *Site) ExternalLinks(_ context.Context, _ *checks.Pass) ([]Link, error) {
	return nil, errors.ErrUnsupported
}

// Prewarm starts the project's warm Hugo process, if env allows one and the
// project has a site, so that the first edit finds the site built. It returns
// at once; a failure only means that the next check runs cold.
func Prewarm(_ checks.Env) {}
