// Package pagemeta joins what Hugo resolves for a page with the lines of front
// matter that caused it.
//
// Hugo's answer wins. A page that Hugo could not read, and Markdown outside a
// Hugo site, is resolved from its own keys alone.
package pagemeta

import (
	"context"
	"errors"
	"path"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files.

	"github.com/spf13/cast"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/checks/site"
	"github.com/gatepost/gatepost/internal/base/lazy"
	"github.com/gatepost/gatepost/internal/hugo/layout"
)

// Meta is a page and what its front matter amounts to.
type Meta struct {
	*page.Page

	// Hugo says that the file is content of a Hugo site.
	Hugo     bool
	Settings site.Settings
	// Resolved is Hugo's view of the page, or nil.
	Resolved *site.Page
	// Zone is the site's time zone. Outside a site it is UTC.
	Zone *time.Location
	// HasZone says that the site names its zone.
	HasZone bool

	Date, PublishDate, Lastmod, ExpiryDate Date
	// BadDates are the date keys whose values cannot be what was meant.
	BadDates []BadDate
	Draft    bool
	State    site.State
}

// Reader resolves the pages of one pass. It is safe for concurrent use.
type Reader struct {
	tree *checks.Tree
	// site is nil in a project that has none.
	site *site.Site
}

// Open asks Hugo about the project's site, if it has one. With an error, which
// is one of [site.Load], comes a Reader that assumes Hugo's default settings.
func Open(ctx context.Context, pass *checks.Pass) (*Reader, error) {
	loaded, err := site.Load(ctx, pass)
	switch {
	case errors.Is(err, site.ErrNoSite):
		return &Reader{tree: pass.Tree}, nil
	case err != nil:
		loaded = site.Unconfigured(pass.Tree, defaultDateKeys())
	}
	return &Reader{tree: pass.Tree, site: loaded}, err
}

// Reads reports whether a file can have front matter. An archetype cannot: it
// is a template that makes some.
func (r *Reader) Reads(name string) bool {
	if r.site != nil && r.site.IsContent(name) {
		resolved := r.site.Page(name)
		return page.IsContent(name) && (resolved == nil || resolved.State != site.Ignored)
	}
	return (page.IsMarkdown(name) || page.IsContent(name) && r.site == nil) &&
		!strings.Contains("/"+name, "/archetypes/")
}

// IsSiteConfig reports whether a file may hold a site's time zone, date keys
// or cascade. It goes by the name alone.
func IsSiteConfig(name string) bool {
	parts := strings.Split(name, "/")
	return layout.IsConfig(path.Base(name)) || layout.IsConfig(path.Join(parts[max(0, len(parts)-3):]...))
}

type zoneKey string

// Read resolves one page.
func (r *Reader) Read(p *page.Page) (*Meta, error) {
	m := &Meta{Page: p, Zone: time.UTC, Settings: site.Settings{DateKeys: defaultDateKeys()}}
	if r.site != nil && r.site.IsContent(p.Name) {
		m.Settings, m.Hugo = r.site.SettingsOf(p.Name)
		m.Resolved = r.site.Page(p.Name)
		zone := m.Settings.TimeZone
		if m.Resolved != nil {
			zone = m.Resolved.TimeZone
		}
		m.HasZone = zone != ""
		var err error
		m.Zone, err = checks.Shared(r.tree, zoneKey(zone), func() (*time.Location, error) {
			return time.LoadLocation(zone)
		})
		if err != nil {
			return nil, err
		}
	}
	m.resolveDates()
	m.resolveState(r.tree.Now)
	return m, nil
}

func (m *Meta) resolveState(now time.Time) {
	if m.Resolved != nil {
		m.Draft, m.State = m.Resolved.Draft, m.Resolved.State
		return
	}
	draft, _ := m.Front().Field("draft")
	m.Draft = cast.ToBool(draft.Value)
	switch {
	case m.Draft && !m.Settings.BuildDrafts:
		m.State = site.Draft
	case m.ExpiryDate.IsSet() && m.ExpiryDate.Time.Before(now) && !m.Settings.BuildExpired:
		m.State = site.Expired
	case m.PublishDate.Time.After(now) && !m.Settings.BuildFuture:
		m.State = site.Future
	default:
		m.State = site.Published
	}
}

var keyAfterDelimiter = lazy.Regexp(`^\s*(?:---|\+\+\+|\{)\s*(?:#.*\s*)*"?[\w-]+"?\s*[:=]`)

// FrontIsBroken reports whether the front matter's Fault matters. Only Hugo
// objects to a document that opens with a list or a rule.
func (m *Meta) FrontIsBroken() bool {
	top := m.Source[m.Line(1).Start:]
	return m.Front().Fault != nil && (m.Hugo || keyAfterDelimiter.Get().Match(top[:min(len(top), 4096)]))
}

// Stem returns the file's name without its extension and language.
func (m *Meta) Stem() string {
	stem, _, _ := strings.Cut(path.Base(m.Name), ".")
	return stem
}

// IsList reports whether the page is the head of a section or of the site.
func (m *Meta) IsList() bool { return m.Stem() == "_index" }

// BaseName returns the name that Hugo takes a date from: the file's, or for a
// bundle its folder's.
func (m *Meta) BaseName() string {
	if m.IsList() || m.Stem() == "index" {
		return path.Base(path.Dir(m.Name))
	}
	return strings.TrimSuffix(path.Base(m.Name), path.Ext(m.Name))
}
