package world

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
)

// maxHashed bounds a file whose content is compared with git's.
const maxHashed = 64 << 20

// has reports whether git has the content of a tracked file as it is on disk. As
// git does, it trusts the times and the size unless the file changed in the same
// instant as the index.
func (r *Repository) has(tracked Tracked, onDisk Entry) bool {
	sameSize := uint32(onDisk.Size) == tracked.size
	switch {
	case tracked.Unmerged || !sameSize && tracked.size != 0:
		return false
	case sameSize && onDisk.Modified.Equal(tracked.modified) && onDisk.Changed.Equal(tracked.changed) &&
		onDisk.Modified.Before(r.index.Modified):
		return true
	case onDisk.Target != "":
		return r.index.sum(onDisk.Target) == tracked.hash
	}
	content, err := Read(r.world, r.Top+"/"+tracked.Name, maxHashed)
	return err == nil && (r.index.sum(content) == tracked.hash ||
		r.index.sum(strings.ReplaceAll(content, "\r\n", "\n")) == tracked.hash)
}

// Standing is how a tracked file on disk compares with git's entry for it.
type Standing byte

// The standings. The zero value means that there was no time to look.
const (
	Unchanged Standing = iota + 1
	Changed
	// Missing is also the standing of a submodule, which has its own index.
	Missing
)

// Compare returns the standing of each entry. It looks at many files at once.
func (r *Repository) Compare(ctx context.Context, entries []Tracked) []Standing {
	const perWorker = 256
	standings := make([]Standing, len(entries))
	workers := min(runtime.GOMAXPROCS(0), 1+len(entries)/perWorker)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for i := worker * len(entries) / workers; i < (worker+1)*len(entries)/workers && ctx.Err() == nil; i++ {
				switch onDisk := r.world.Look(r.Top + "/" + entries[i].Name); {
				case !onDisk.Exists || onDisk.Dir:
					standings[i] = Missing
				case r.has(entries[i], onDisk):
					standings[i] = Unchanged
				default:
					standings[i] = Changed
				}
			}
		})
	}
	group.Wait()
	return standings
}

// sum returns the name that git gives to a content.
func (x *index) sum(content string) string {
	digest := sha1.New()
	if x.hashBytes == sha256.Size {
		digest = sha256.New()
	}
	fmt.Fprintf(digest, "blob %d\x00", len(content))
	_, _ = io.WriteString(digest, content) // A hash never fails.
	return string(digest.Sum(nil))
}
