package verdict

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gatepost/gatepost/internal/base/git"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/session/kept"
	"github.com/gatepost/gatepost/internal/session/runs"
	"github.com/gatepost/gatepost/internal/session/snapshot"
)

// start is a tree as it was when the run began. It is stored in the state folder
// and again in the cache, so that the loss of either makes no fault look older.
type start struct {
	Taken time.Time `json:"taken"`
	// Files is the hash of the encoded snapshot.
	Files string `json:"files"`
	// Head was checked out, and Shared are its newest commits that a remote had.
	Head   string   `json:"head,omitempty"`
	Shared []string `json:"shared,omitempty"`
	// Left holds what earlier runs left failing.
	Left map[string]leftover `json:"left,omitempty"`
	// Rebuilt says that no hook saw the start, so that it was worked out from git.
	Rebuilt bool `json:"rebuilt,omitempty"`

	files snapshot.Snapshot
}

// Begin notes the project's files as the run's baseline, unless it has one or has
// already changed something.
func (r *Run) Begin(ctx context.Context) error {
	t := r.own()
	if r.mayHaveWritten() || r.begun {
		t.mendCachedStart()
		return nil
	}
	// This line comes first: once a file may have changed, no later hook may take the tree for the start.
	r.begun = true
	r.Problem("write the ledger", r.Append(ctx, runs.Happened(runs.BaselineEvent)))
	if t.rules.Empty() || t.storedStart() != nil {
		return nil
	}
	return t.begin(ctx)
}

func (r *Run) mayHaveWritten() bool {
	return r.State.HasBaseline || r.State.HasArtifacts
}

// LedgerLost reports whether the run began before its ledger did.
func (r *Run) LedgerLost() bool {
	s := r.own().storedStart()
	state, err := r.Run.State()
	return err != nil || s != nil && !s.Rebuilt && (state.Started.IsZero() || s.Taken.Before(state.Started))
}

func (t *tree) begin(ctx context.Context) error {
	s := &start{Taken: time.Now()}
	var err error
	if s.files, err = t.disk(ctx); err != nil {
		return err
	}
	if repo := t.Repo(); repo != nil {
		if s.Head, err = repo.Head(ctx); err != nil {
			return err
		}
		if s.Shared, err = repo.Shared(ctx, s.Head, allRemotes); err != nil {
			return err
		}
	}
	s.Left = t.inherit(ctx, s)
	return t.saveStart(ctx, s)
}

const allRemotes = "refs/remotes"

func (t *tree) saveStart(ctx context.Context, s *start) error {
	contents, err := kept.Open()
	if err == nil {
		err = t.Keep(ctx, s.files, contents, t.rules.Names)
	}
	t.run.Problem("keep the files' earlier content", err)
	if s.Files, err = saveFiles(s.files); err != nil {
		return err
	}
	t.loadedStart = s
	inState, inCache := t.startFiles()
	if err = store.Write(inState, s); store.Write(inCache, s) == nil {
		return nil
	}
	return err
}

// maxCachedAge keeps a job whose fixed id is used again from finding the start of a run that has expired.
const maxCachedAge = 24 * time.Hour

// startFiles returns the two places of the start.
func (t *tree) startFiles() (inState, inCache string) {
	return filepath.Join(t.dir(), "start.json"), filepath.Join(cacheStore().Dir, shortHash(t.dir())+".json")
}

// storedStart returns the start without its files, or nil if there is none.
func (t *tree) storedStart() *start {
	inState, inCache := t.startFiles()
	for _, file := range []string{inState, inCache} {
		if t.loadedStart != nil {
			break
		}
		if s, err := store.Read[start](file); err == nil && (file == inState || time.Since(s.Taken) < maxCachedAge) {
			t.loadedStart = &s
		}
	}
	return t.loadedStart
}

// mendCachedStart copies the start to a cache that was emptied, so that it is in two places again.
func (t *tree) mendCachedStart() {
	if _, inCache := t.startFiles(); store.Modified(inCache).IsZero() && t.storedStart() != nil {
		_ = store.Write(inCache, t.storedStart()) // The state folder still has it.
	}
}

// Forget drops what the cache has of an earlier run with this id, which has expired.
func (r *Run) Forget() {
	if inState, inCache := r.own().startFiles(); store.Modified(inState).IsZero() {
		_ = os.Remove(inCache) // If it stays, more counts as the run's work.
	}
}

func cacheStore() kept.Store {
	dir, err := userdir.Cache()
	if err != nil {
		dir = os.DevNull // Nothing can be written below it.
	}
	return kept.Store{Dir: filepath.Join(dir, "snapshots")}
}

func saveFiles(files snapshot.Snapshot) (string, error) {
	encoded := files.Encode()
	hash, uncached := cacheStore().Put(encoded)
	contents, err := kept.Open()
	if err == nil {
		_, err = contents.Put(encoded)
	}
	if uncached == nil {
		err = nil
	}
	return hash, err
}

func loadFiles(hash string) (snapshot.Snapshot, error) {
	contents, _ := kept.Open()
	encoded, err := contents.Get(hash)
	if err != nil {
		if encoded, err = cacheStore().Get(hash); err != nil {
			return nil, err
		}
	}
	return snapshot.Decode(encoded)
}

// start returns the tree's start with its files. Where none was stored it works one
// out that excuses no fault of the run. Written are files that the run is known to have changed.
func (t *tree) start(ctx context.Context, written []string) (*start, error) {
	s := t.storedStart()
	if s != nil && s.files == nil {
		s.files, _ = loadFiles(s.Files) // Without them the start is rebuilt.
	}
	if s != nil && s.files != nil {
		return s, nil
	}
	rebuilt, err := t.rebuildStart(ctx, s)
	if err != nil {
		return nil, fmt.Errorf("find the files as they were at the run's start: %w", err)
	}
	if t.Repo() == nil {
		for _, name := range written {
			delete(rebuilt.files, name)
		}
	}
	t.run.Problem("note the run's start", t.saveStart(ctx, rebuilt))
	return rebuilt, nil
}

// rebuildStart takes a commit for the start. Partial is what is left of the stored one.
func (t *tree) rebuildStart(ctx context.Context, partial *start) (*start, error) {
	now, err := t.disk(ctx)
	if err != nil {
		return nil, err
	}
	s, repo := &start{Taken: time.Now(), Rebuilt: true, files: snapshot.Snapshot{}}, t.Repo()
	// In a run that has only just made itself known, what git lacks is taken as it is.
	young := partial == nil && !t.run.mayHaveWritten()
	if partial != nil {
		s.Taken, s.Head, s.Shared = partial.Taken, partial.Head, partial.Shared
	} else if own := t.run.own().storedStart(); own != nil && t.madeDuringRun() {
		s.Head, s.Shared = own.Head, own.Shared
	} else if repo != nil {
		if s.Head, s.Shared, err = t.likelyStart(ctx, repo, young); err != nil {
			return nil, err
		}
	}
	if s.files, err = t.Commit(ctx, s.Head); err != nil {
		return nil, err
	}
	for name, file := range now {
		if young && (repo == nil || file.Has(snapshot.Unlisted) || name == project.ConfigFile) {
			s.files[name] = file
		}
	}
	return s, nil
}

// likelyStart returns the newest commit that cannot be the run's work.
func (t *tree) likelyStart(ctx context.Context, repo *git.Repo, young bool) (head string, shared []string, err error) {
	if head, err = repo.Head(ctx); err != nil || head == "" {
		return "", nil, err
	}
	if shared, err = repo.Shared(ctx, head, allRemotes); len(shared) > 0 {
		return shared[0], shared, err
	} else if err != nil || young {
		return head, nil, err
	}
	before := fmt.Sprint("--before=@", t.run.State.Started.Unix()-1)
	head, err = repo.Line(ctx, "rev-list", "--max-count=1", "--first-parent", before, head)
	return head, nil, err
}
