package verdict

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/base/filetime"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/session/snapshot"
)

// progress is what hooks have noticed about a tree since the start. It decides what
// the agent is told and whether it is sent back. Its loss makes no work verified.
type progress struct {
	// By names the agent or subagent that last changed each file.
	By map[string]string `json:"by,omitempty"`
	// Named holds the files that a tool wrote by name and a rule names, in case they are not listed.
	Named []string `json:"named,omitempty"`
	// Background is the start of the first call that left a process running.
	Background time.Time `json:"background,omitzero"`
	// Own holds each content that was made here and not pulled, by name and id.
	Own map[string]bool `json:"own,omitempty"`
	// Baseline is the hash of the baseline, if a pull has moved it.
	Baseline string `json:"baseline,omitempty"`
	// Told holds the errors of the last quick answer.
	Told []string `json:"told,omitempty"`
}

func (t *tree) progressFile() string { return filepath.Join(t.dir(), "progress.json") }

func (t *tree) progress() *progress {
	if t.loadedProgress == nil {
		p, _ := store.Read[progress](t.progressFile())
		t.loadedProgress = &p
	}
	return t.loadedProgress
}

// update changes the progress. If it cannot be stored, the change holds for this hook.
func (t *tree) update(ctx context.Context, change func(*progress)) {
	p := t.progress()
	before, _ := json.Marshal(p)
	change(p)
	if after, _ := json.Marshal(p); slices.Equal(before, after) {
		return
	}
	unlock, err := store.Lock(ctx, t.progressFile()+".lock", t.progressFile())
	if err == nil {
		defer unlock()
		if latest, unread := store.Read[progress](t.progressFile()); unread == nil {
			change(&latest) // Another hook may have written meanwhile.
			p = &latest
		}
		err = store.Write(t.progressFile(), p)
	}
	t.run.Problem("note the changed files", err)
}

// anyAgent stands for the agent and all its subagents.
const anyAgent = "*"

func (p *progress) changedBy(agent string) []string {
	return slices.DeleteFunc(sortedKeys(p.By), func(name string) bool {
		return agent != anyAgent && p.By[name] != agent
	})
}

func (p *progress) claim(agent string, names []string) {
	if p.By == nil {
		p.By = map[string]string{}
	}
	for _, name := range names {
		p.By[name] = agent
	}
}

func (p *progress) noteOwn(before, now snapshot.Snapshot) {
	for _, name := range snapshot.Differing(before, now) {
		p.own(name, now[name])
	}
}

func (p *progress) own(name string, file snapshot.File) {
	if p.Own == nil {
		p.Own = map[string]bool{}
	}
	p.Own[ownKey(name, file)] = true
}

// owns also counts any content of a file that was too large to be read.
func (p *progress) owns(name string, file snapshot.File) bool {
	return p.Own[ownKey(name, file)] || file.Exists() && p.Own[ownKey(name, snapshot.File{Stamp: "unread"})]
}

func ownKey(name string, file snapshot.File) string {
	return shortHash(fmt.Sprint(name, "\x00", file.Exists(), file.ID))[:16]
}

// Call is one tool call that may have changed files.
type Call struct {
	// Agent is empty for the main agent, and otherwise names a subagent.
	Agent string `json:"agent,omitempty"`
	// Paths are the absolute paths of the files that it writes or deletes by name.
	Paths []string `json:"paths,omitempty"`
	// Anywhere says that it may change other files too.
	Anywhere bool `json:"anywhere,omitempty"`
	// Background says that it may go on doing so after it has returned.
	Background bool `json:"background,omitempty"`
	// Restores says that it only brings back what git holds, as a merge or a branch switch does.
	Restores bool `json:"restores,omitempty"`
	// Started is when it was let through, by the file system's clock.
	Started time.Time `json:"-"`
}

// include brings the files that the calls name into the tree's scope, if a rule names them.
func (t *tree) include(calls []Call) {
	for _, call := range calls {
		names := slices.DeleteFunc(t.namesOf(call.Paths), func(name string) bool {
			return !t.rules.Names(name) && t.Repo() != nil
		})
		t.update(context.Background(), func(p *progress) {
			p.Named = union(p.Named, names)
		})
	}
}

// attribute notes which of the changed files are the calls' work, and returns those
// that the calls touched. At a stop, what nothing else explains is the agent's too.
func (t *tree) attribute(
	ctx context.Context, before, now snapshot.Snapshot, calls []Call, atStop bool,
) (touched []string) {
	p := t.progress()
	candidates := union(snapshot.Differing(before, now), sortedKeys(p.By))
	s := t.storedStart()
	for _, call := range calls {
		names := t.namesOf(call.Paths)
		for _, name := range candidates {
			_, agents := p.By[name]
			if call.Anywhere && (agents || !call.Restores) && t.changedSince(name, call.Started, !agents) {
				names = append(names, name)
			}
		}
		t.update(ctx, func(p *progress) {
			if p.claim(call.Agent, names); call.Background && p.Background.IsZero() {
				p.Background = call.Started
			}
		})
		touched = append(touched, names...)
	}
	if atStop {
		unexplained := slices.DeleteFunc(candidates, func(name string) bool {
			_, agents := p.By[name]
			inBackground := !p.Background.IsZero() && t.changedSince(name, p.Background, true)
			return agents || s != nil && !s.Rebuilt && !inBackground
		})
		t.update(ctx, func(p *progress) { p.claim("", unexplained) })
	}
	return union(touched)
}

// changedSince reports whether the file system saw a file change since the moment. A
// deletion shows in the folder above. A file that is new to the run though its time is
// from before the run came with a folder that was moved, or the clock was set back.
func (t *tree) changedSince(name string, moment time.Time, isNew bool) bool {
	for at := name; ; at = path.Dir(at) {
		info, err := os.Lstat(t.Abs(at))
		if err != nil && at != "." {
			continue
		} else if err != nil {
			return true
		}
		changed, s := filetime.Changed(info), t.storedStart()
		return !changed.Before(moment) || isNew && s != nil && !s.Rebuilt && changed.Before(s.Taken.Add(-clockSlack))
	}
}
