// Package wire defines the messages between gatepost and gatepost-hugo.
// They travel as JSON, one [Response] for each [Request]. File names are
// relative to the project, with forward slashes.
package wire

import (
	"time"

	"github.com/gatepost/gatepost/checks"
)

// Options is what stays the same for the life of a gatepost-hugo process.
type Options struct {
	// Version is gatepost's, which gatepost-hugo must share.
	Version string
	// Root is the project's absolute path, and Dir the site's folder in it.
	Root, Dir           string
	Environment, Binary string
	// CacheDir is the only folder that may be written to.
	CacheDir         string
	Trusted, Offline bool
}

// Question is what a [Request] asks.
type Question string

// The questions, and the parts of a [Response] that answer them.
const (
	AskPages    Question = "pages"    // Settings and Pages
	AskBuild    Question = "build"    // Findings
	AskLinks    Question = "links"    // Findings
	AskStable   Question = "stable"   // Findings
	AskExternal Question = "external" // Links
	AskRendered Question = "rendered" // Rendered
)

// Request is a question about some files in one state of the project.
type Request struct {
	Question Question
	// Run is the same in all requests about one state of the project.
	Run   string
	Now   time.Time
	Files []string
	// AfterEdit asks for the narrow answer that follows a tool call. Any other
	// answer comes from a new build of the whole site.
	AfterEdit bool
	// SearchPath is the asker's PATH, which a warm process takes over.
	SearchPath string
	// Overlay replaces files on disk. It is nil except in a baseline.
	Overlay map[string][]byte
	// Change lists the changed files of the site. It is nil if no change is checked.
	// After an edit it has only the files of that edit, and Earlier has the rest. Earlier
	// also has the files whose earlier content is unknown. No baseline excuses a link to one.
	Change  []Changed
	Earlier []string
	// Past is the overlay that undoes Change. It is nil if no page can have moved.
	Past map[string][]byte
	// Ignore holds globs of URL paths that count as published.
	Ignore []string
	// Suspects are the errors whose age a baseline is to settle. If it has them
	// all, its answer may lack its other faults.
	Suspects []Suspect `json:",omitempty"`
}

// Suspect is a dead link that may be older than the change.
type Suspect struct {
	// File and Key are those of its finding.
	File, Key string
	// On holds the addresses of a few pages that show it.
	On []string
}

// Changed is one file of a change. A rename is a deletion and an addition.
type Changed struct {
	Path string
	Kind checks.ChangeKind
	// From is the former name of a file that was added by a rename.
	From string `json:",omitempty"`
	// Before is the former content of a modified page.
	Before []byte
}

// Response answers a [Request].
type Response struct {
	// Failure is set if the question could not be answered in full.
	Failure *Failure
	// Incomplete holds the reasons why the answer may lack something.
	Incomplete []string

	Settings Settings
	Pages    []Page
	Findings []checks.Finding
	Links    []Link
	Rendered []Rendered
	// Culprits are errors in place of a Lacking failure, if the site built before the change.
	Culprits []checks.Finding
	// Suspects are for the request about the change's baseline.
	Suspects []Suspect `json:",omitempty"`

	// Examined lists the asked and changed files that are part of the site.
	Examined []string
	// Used lists the files and folders that the run's builds read or looked for,
	// and that no earlier response has listed. Those outside the project are
	// absolute. It is empty after an edit and in a baseline.
	Used []string
	// Expires is when a page is next published or expires, if one does.
	Expires time.Time `json:",omitzero"`
}

// Failure is the reason why there is no answer, or only a part of one.
type Failure struct {
	Kind   FailureKind
	Reason string
}

func (f *Failure) Error() string { return f.Reason }

// FailureKind says where a [Failure] lies.
type FailureKind int

// The kinds of failure, from the least grave.
const (
	// Partial says that what was found stands, but that nothing has passed: Hugo
	// logged errors, or was refused something for lack of trust or being offline.
	Partial FailureKind = iota
	// Broken says that a fault of the site kept pages from being rendered.
	Broken
	// Lacking says that this machine lacks something that the site needs.
	Lacking
)

// Link is a rendered link, at the place in the source that made it.
type Link struct {
	URL  string
	File string
	// Line and Column count from 1, columns in characters. Zero is unknown.
	Line, Column int
}

// Rendered is an HTML page as Hugo publishes it.
type Rendered struct {
	// URL is the path at which the page is served.
	URL string
	// File is the content file that makes the page. Many lists have none.
	File string
	// IsAlias marks a page that only forwards to another.
	IsAlias bool
	HTML    []byte
	// IDs are the page's anchors, and Links its distinct URLs. Both are sorted.
	IDs   []string
	Links []RenderedLink
}

// RenderedLink is a URL on a rendered page: of a link, an image, a script and the like.
type RenderedLink struct {
	// URL is as the page has it.
	URL string
	// Path and Fragment say where it leads, if that is within the site. They are decoded.
	Path, Fragment string
	// External marks an http or https URL of another site.
	External bool
}

// Launch is the one argument of gatepost-hugo, as JSON.
type Launch struct {
	Options
	// AddressFile makes the process a warm one, and is the socket that it listens
	// on. Without it, the process serves its standard streams.
	AddressFile string `json:",omitempty"`
	// Prepare has a warm process read the site before it is asked to.
	Prepare bool `json:",omitempty"`
}
