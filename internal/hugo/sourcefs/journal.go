package sourcefs

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/filetime"
	"github.com/gatepost/gatepost/internal/base/parallel"
)

// clockTick is the coarsest resolution of file times. A file that changed
// less long ago can change again and keep its times.
const clockTick = 2 * time.Second

// maxHashedBytes is the size above which a file, such as a photo, is known by
// its size and times alone once they can be relied on.
const maxHashedBytes = 256 << 10

// journal remembers every path that Hugo asked for, found or not.
type journal struct {
	mu      sync.Mutex
	entries map[string]*entry
}

// entry is the state of a path.
type entry struct {
	stamp stamp
	// settled says that the path cannot change and keep its stamp.
	settled bool
	// opened says that the content matters. It is in sum, or in names for a folder.
	opened bool
	sum    [sha256.Size]byte
	names  []string
}

type stamp struct {
	exists, isDir           bool
	size, modified, changed int64
}

// Change is a difference between what Hugo has seen and what it would see now.
type Change struct {
	Name string
	Kind checks.ChangeKind
	// Unasked marks a new or former entry of a folder that Hugo only listed.
	Unasked bool
}

func (f *FS) note(name string, opened bool) {
	if f.journal == nil {
		return
	}
	name = filepath.Clean(name)
	f.journal.mu.Lock()
	defer f.journal.mu.Unlock()
	known := f.journal.entries[name]
	if known != nil && (known.opened || !opened) {
		return
	}
	now := f.overlay.observe(name, opened)
	if known == nil || known.stamp.exists == now.stamp.exists {
		f.journal.entries[name] = now
	}
}

func (o *overlay) stamp(name string) stamp {
	info, err := o.stat(name, os.Stat)
	if err != nil {
		return stamp{}
	}
	if o.covers(name) { // It may be in memory, which has no times to go by.
		return stamp{exists: true, isDir: info.IsDir()}
	}
	return stamp{true, info.IsDir(), info.Size(), info.ModTime().UnixNano(), filetime.Changed(info).UnixNano()}
}

func (o *overlay) observe(name string, opened bool) *entry {
	e := &entry{stamp: o.stamp(name), opened: opened}
	e.settled = !o.covers(name) && time.Since(time.Unix(0, e.stamp.changed)) > clockTick
	switch {
	case !opened || !e.stamp.exists:
	case e.stamp.isDir:
		e.names = namesOf(o.list(name))
	case e.settled && e.stamp.size > maxHashedBytes:
		e.sum = sha256.Sum256(fmt.Append(nil, e.stamp))
	default:
		if file, _, err := o.open(name); err == nil {
			defer file.Close()
			hash := sha256.New()
			_, _ = io.Copy(hash, file) // What cannot be read has a sum of its own.
			hash.Sum(e.sum[:0])
		}
	}
	return e
}

// Changes returns how the disk with the given files replaced differs from what
// Hugo has seen, sorted by name. A new folder is given as the files in it.
// Calling accept makes that the file system's state.
func (f *FS) Changes(replaced map[string][]byte) (changes []Change, accept func()) {
	next := newOverlay(replaced)
	updates := map[string]*entry{}
	names := slices.AppendSeq(make([]string, 0, len(f.journal.entries)), maps.Keys(f.journal.entries))
	observed := make([]*entry, len(names))
	parallel.For(len(names), func(i int) {
		name, before := names[i], f.journal.entries[names[i]]
		if !before.settled || next.covers(name) || before.stamp != next.stamp(name) {
			observed[i] = next.observe(name, before.opened)
		}
	})
	for i, after := range observed {
		if after == nil {
			continue
		}
		name, before := names[i], f.journal.entries[names[i]]
		updates[name] = after
		switch {
		case !before.stamp.exists && after.stamp.exists:
			changes = append(changes, next.added(name, false)...)
		case before.stamp.exists && !after.stamp.exists, before.stamp.isDir != after.stamp.isDir:
			changes = append(changes, Change{Name: name, Kind: checks.Deleted})
		case before.sum != after.sum:
			changes = append(changes, Change{Name: name, Kind: checks.Modified})
		default:
			changes = append(changes, f.compareListings(next, name, before.names, after.names)...)
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Name, b.Name) })
	changes = slices.CompactFunc(changes, func(a, b Change) bool { return a.Name == b.Name })
	return changes, func() {
		f.overlay = next
		maps.Copy(f.journal.entries, updates)
		for _, change := range changes {
			for dir := filepath.Dir(change.Name); change.Kind == checks.Added &&
				f.journal.entries[dir] == nil; dir = filepath.Dir(dir) {
				f.note(dir, true) // Hugo may read a new file without listing its new folder.
			}
		}
	}
}

func (f *FS) compareListings(next *overlay, dir string, before, after []string) []Change {
	var changes []Change
	for _, base := range after {
		name := filepath.Join(dir, base)
		if _, found := slices.BinarySearch(before, base); !found && f.journal.entries[name] == nil {
			changes = append(changes, next.added(name, true)...)
		}
	}
	for _, base := range before {
		name := filepath.Join(dir, base)
		if _, found := slices.BinarySearch(after, base); !found && f.journal.entries[name] == nil {
			changes = append(changes, Change{Name: name, Kind: checks.Deleted, Unasked: true})
		}
	}
	return changes
}

// maxNewEntries is the most entries that a new folder is taken apart into.
const maxNewEntries = 16

// added returns a new file, or the files in a new folder. A folder that is
// empty, large or has folders in it is returned as itself.
func (o *overlay) added(name string, unasked bool) []Change {
	entries := o.list(name)
	if len(entries) == 0 || len(entries) > maxNewEntries || slices.ContainsFunc(entries, os.DirEntry.IsDir) {
		return []Change{{name, checks.Added, unasked}}
	}
	var changes []Change
	for _, entry := range entries {
		changes = append(changes, Change{filepath.Join(name, entry.Name()), checks.Added, unasked})
	}
	return changes
}
