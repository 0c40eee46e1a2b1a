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
	AskExternal Question = "external" // Links
)

// Request is a question about some files in one state of the project.
type Request struct {
	Question Question
	// Run is the same in all requests about one state of the project.
	Run   string
	Now   time.Time
	Files []string
	// Overlay replaces files on disk. It is nil except in a baseline.
	Overlay map[string][]byte
	// Change lists the changed files of the site. It is nil if no change is checked.
	Change []Changed
	// Ignore holds globs of URL paths that count as published.
	Ignore []string
}

// Changed is one file of a change. A rename is a deletion and an addition.
type Changed struct {
	Path string
	Kind checks.ChangeKind
	// Before is the former content of a modified page.
	Before []byte
}

// Response answers a [Request].
type Response struct {
	// Obstacle is set if the question could not be answered in full.
	Obstacle *Obstacle
	// Incomplete holds the reasons why the answer may lack something.
	Incomplete []string

	Settings Settings
	Pages    []Page
	Findings []Finding
	Links    []Link
}

// Obstacle is the reason why there is no answer.
type Obstacle struct {
	// Unbuildable says that this machine lacks something that the site needs.
	// Otherwise the site is at fault, or something was held back on purpose.
	Unbuildable bool
	Reason      string
}

func (o *Obstacle) Error() string { return o.Reason }

// Finding carries the fields that a [checks.Finding] leaves out of its JSON.
type Finding struct {
	checks.Finding
	Key string
	New bool `json:",omitempty"`
}

// Link is a rendered link, at the place in the source that made it.
type Link struct {
	URL  string
	File string
	// Line and Column count from 1, columns in characters. Zero is unknown.
	Line, Column int
}

// Launch is the one argument of gatepost-hugo, as JSON.
type Launch struct {
	Options
	// AddressFile makes the process a warm one, which writes the path of its
	// socket there. Without it, the process serves its standard streams.
	AddressFile string `json:",omitempty"`
	// Prepare has a warm process read the site before it is asked to.
	Prepare bool `json:",omitempty"`
}
