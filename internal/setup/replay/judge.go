package replay

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/session/redact"
	"github.com/gatepost/gatepost/internal/setup/exceptions"
)

const (
	// deadline is how long the policies may take over one call.
	deadline = 5 * time.Second
	// maxProjects bounds the gates that are kept ready.
	maxProjects = 64
)

// The reasons why a decision may not be the one that a hook would have given.
const (
	folderGone = "the project's folder is gone, so this project's policy judged them by names"
	filesGone  = "a file that they delete, move or read is gone"
	shortened  = "the ledger holds only part of them"
)

// judge decides each call in the project where it was made.
type judge struct {
	root    string
	config  *config.Config
	catalog []*checks.Check

	mu       sync.Mutex
	projects map[string]*projectGate
}

type projectGate struct {
	gate *gate.Gate
	err  error
	gone bool
}

func newJudge(dir string, catalog []*checks.Check) (*judge, error) {
	j := &judge{root: project.Find(dir), catalog: catalog, projects: map[string]*projectGate{}}
	var err error
	if j.config, err = config.Load(j.root, catalog); err != nil {
		return nil, err
	}
	return j, j.open(j.root).err
}

func (j *judge) open(dir string) *projectGate {
	j.mu.Lock()
	defer j.mu.Unlock()
	if p, ok := j.projects[dir]; ok {
		return p
	}
	if len(j.projects) >= maxProjects {
		clear(j.projects)
	}
	p, options := new(projectGate), gate.Options{Root: project.Find(dir)}
	if _, err := os.Stat(options.Root); err != nil {
		p.gone, options = true, gate.Options{Root: dir, Config: j.config, PolicyFS: os.DirFS(j.root)}
	} else {
		options.Config, p.err = config.Load(options.Root, j.catalog)
	}
	if p.err == nil {
		p.gate, p.err = gate.New(options)
	}
	j.projects[dir] = p
	return p
}

// decision is what became of one call.
type decision struct {
	event.Verdict
	// subject is set for a stopped call, with the exceptions that would let it through.
	subject    string
	exceptions []string
	doubt      string
}

func (j *judge) decide(ctx context.Context, c call) (d decision) {
	p := j.open(cmp.Or(c.root, j.root))
	if p.err != nil {
		return decision{Verdict: event.Undecided(p.err)}
	}
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	verdicts := make([]event.Verdict, len(c.events))
	for i, e := range c.events {
		explained := p.gate.Explain(ctx, e, gate.Run{Now: c.time, Memory: facts.Memory{Started: c.started}})
		if explained.Input != nil && slices.ContainsFunc(explained.Input.Paths, isGone) {
			d.doubt = filesGone
		}
		verdicts[i] = explained.Verdict.WouldBe()
		if verdicts[i].Decision == event.Allow || verdicts[i].Error != "" {
			continue
		}
		d.subject = cmp.Or(d.subject, redact.Subject(e))
		found, _ := p.gate.Narrowest(ctx, e) // For some stops there is no exception.
		for _, exception := range found {
			if spelled := exceptions.Inline(exception); fitsAList(spelled, e) {
				d.exceptions = append(d.exceptions, spelled)
			}
		}
	}
	d.Verdict = event.Strictest(verdicts)
	switch {
	case p.gone:
		d.doubt = folderGone
	case c.shortened:
		d.doubt, d.exceptions = shortened, nil
	}
	return d
}

// isGone reports whether a call needs a file that is no longer there, so that
// what it would lose or show cannot be told.
func isGone(path facts.Path) bool {
	needed := path.Access == facts.Delete || path.Access == facts.Move || path.Access == facts.Read ||
		path.Access == facts.Use
	if !needed || path.Zone != facts.InProject || path.Wildcard || path.Unknown {
		return false
	}
	_, err := os.Lstat(path.Path)
	return err != nil
}

// fitsAList reports whether an exception is short, and holds no credential and no content.
func fitsAList(exception string, e event.Event) bool {
	const maxBytes = 200
	if len(exception) > maxBytes || secret.Scrub(exception) != exception {
		return false
	}
	return !strings.HasPrefix(exception, "{line:") || redact.Command(e.Subject(), redact.Ledger) == e.Subject()
}
