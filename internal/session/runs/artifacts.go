package runs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/filetime"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/event"
)

// settled is the age from which a file's timestamps are sure to change with
// its content, on file systems with the coarsest clocks too.
const settled = 2 * time.Second

// Artifacts returns the present state of each artifact. One whose content is
// not the recorded one is unverified. An unchanged file costs one stat.
func (r *Run) Artifacts() (map[string]event.ArtifactState, error) {
	state, err := r.State()
	if err != nil || !state.HasArtifacts {
		return nil, err
	}
	work, err := r.Work()
	if err != nil {
		return nil, err
	}
	cacheFile := filepath.Join(r.dir, "hashes.json")
	cache := hashCache{fresh: map[string]string{}}
	cache.known, _ = store.Read[map[string]string](cacheFile)
	states := make(map[string]event.ArtifactState, len(work.Artifacts))
	for name, artifact := range work.Artifacts {
		states[name] = event.Unverified
		if artifact.State == event.Unverified {
			continue
		}
		if hash, err := cache.hash(filepath.Join(state.Project, name)); err == nil && hash == artifact.Hash {
			states[name] = artifact.State
		}
	}
	if cache.grew {
		_ = store.Write(cacheFile, cache.fresh) // Without it the files are hashed again.
	}
	return states, nil
}

// hashCache maps the stamps of files to the hashes of their content.
type hashCache struct {
	known, fresh map[string]string
	grew         bool
}

// hash returns the file's SHA-256, or "" if there is no file.
func (c *hashCache) hash(path string) (string, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	changed := filetime.Changed(info)
	stamp := fmt.Sprintf("%s %x %x %x", path, info.Size(), info.ModTime().UnixNano(), changed.UnixNano())
	hash, known := c.known[stamp]
	if !known {
		mayChangeUnseen := time.Since(changed) < settled
		if hash, err = checksum.File(path); err != nil || mayChangeUnseen {
			return hash, err
		}
		c.grew = true
	}
	c.fresh[stamp] = hash
	return hash, nil
}
