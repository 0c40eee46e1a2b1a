package wire

import (
	"strings"
	"time"
)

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

// IsContent reports whether a file lies in one of the site's content folders.
func (s Settings) IsContent(name string) bool {
	for _, dir := range s.ContentDirs {
		if dir == "." || name == dir || strings.HasPrefix(name, dir+"/") {
			return true
		}
	}
	return false
}

// StateAt returns the state that a page's dates and draft flag give it at a time.
func (s Settings) StateAt(page *Page, at time.Time) State {
	switch {
	case page.State == Resource || page.State == Unrendered:
		return page.State
	case page.Draft && !s.BuildDrafts:
		return Draft
	case !s.BuildExpired && !page.ExpiryDate.IsZero() && page.ExpiryDate.Before(at):
		return Expired
	case !s.BuildFuture && page.PublishDate.After(at):
		return Future
	}
	return Published
}

// Page is what Hugo resolves for one content file, cascade included.
type Page struct {
	File string
	// Kind is "page", "section", "home", "taxonomy" or "term".
	Kind string
	// URL is the path at which the page is or would be published, if any.
	URL string
	// TimeZone names the zone of the page's language. Empty means UTC.
	TimeZone string `json:",omitempty"`
	// A date that is not set is zero.
	Date, PublishDate, Lastmod, ExpiryDate time.Time `json:",omitzero"`
	Draft                                  bool      `json:",omitempty"`
	State                                  State
	// Inherited lists, in lower case, the parameters that have a value, be it
	// the page's own or one from a cascade. The site's own hugo does not tell.
	Inherited []string `json:",omitempty"`
}

// State says whether a page is published at the time of the run, or why not.
type State string

// The states of a page. Of several reasons, the first here is given.
const (
	Published State = "published"
	// Ignored is a file in a content folder that Hugo is set not to read.
	Ignored State = "ignored"
	// Resource is a content file inside a leaf bundle, which has no URL.
	Resource State = "resource"
	// Unrendered is a headless page, or one whose build.render is not always.
	Unrendered State = "unrendered"
	Draft      State = "draft"
	Expired    State = "expired"
	Future     State = "future"
)
