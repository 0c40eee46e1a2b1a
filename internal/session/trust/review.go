package trust

import (
	"os"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/config"
)

// Change is one file that differs from what was accepted. Before is empty for
// a new file, and After for one that is gone.
type Change struct {
	Name, Before, After string
	// Site marks a file that matters only to what Hugo would run.
	Site bool
}

// Review is a project's content at one moment, waiting to be accepted.
type Review struct {
	Changes []Change
	// Trusted says that exactly this content has been accepted before.
	Trusted bool

	record record
}

// Pending compares the project with what the person last accepted.
func Pending(root string, catalog []*checks.Check) (*Review, error) {
	own, err := config.LoadProject(os.DirFS(root), catalog)
	if err != nil {
		return nil, err
	}
	current, err := subjects(root, own)
	if err != nil {
		return nil, err
	}
	stored, err := readRecord(root)
	if err != nil {
		return nil, err
	}
	isCurrent := func(r record) bool { return r.Reviewed && len(r.compare(current)) == 0 }
	if inherited, found := findRecord(root, isCurrent); found {
		stored = inherited
	}
	changes := stored.compare(current)
	return &Review{
		Changes: changes,
		Trusted: stored.Reviewed && len(changes) == 0,
		record:  record{Root: root, Reviewed: true, Files: current},
	}, nil
}

// Accept records the content that was reviewed, even if the files have changed
// since.
func (r *Review) Accept() error { return r.record.write() }
