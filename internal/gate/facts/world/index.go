package world

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"slices"
	"sort"
	"strings"
	"time"
)

// The layout of git's index, as gitformat-index describes it. Git libraries
// decode the whole file, which costs more than a decision; this reader finds one
// name by bisection.
const (
	indexHeader = 12
	statBytes   = 40
	modeAt      = 24
	sizeAt      = 36
	alignment   = 8
	// indexWindow holds at least one whole entry.
	indexWindow = 8 << 10
	// maxSeeks is the number of names after which the whole index is read.
	maxSeeks = 64
)

// ErrIndex means that git's index is damaged, or is split over several files.
var ErrIndex = errors.New("git's index cannot be read")

// Tracked is an entry of git's index.
type Tracked struct {
	// Name is the path from the top of the working tree.
	Name string
	// Unmerged is set for a file with a conflict.
	Unmerged bool

	modified, changed time.Time
	size              uint32
	hash              string
}

// index is what is known of the index file as a whole.
type index struct {
	Entry
	hashBytes int
	split     bool
	found     map[string][]Tracked
}

// Tracked returns the sorted entries of git's index at or below a name, which is
// relative to the top. "" means all of them.
func (r *Repository) Tracked(name string) ([]Tracked, error) {
	if r.index == nil {
		r.index = &index{Entry: r.world.Look(r.own + "/index"), hashBytes: sha1.Size, found: map[string][]Tracked{}}
		if settings, _ := Read(r.world, r.Common+"/config", maxSettings); strings.Contains(settings, "= sha256") {
			r.index.hashBytes = sha256.Size
		}
		files, _ := r.world.List(r.own, -1)
		r.index.split = slices.ContainsFunc(files, func(file fs.DirEntry) bool {
			return strings.HasPrefix(file.Name(), "sharedindex.")
		})
	}
	if r.index.split {
		return nil, ErrIndex
	}
	if found, ok := r.index.found[name]; ok || !r.index.Exists {
		return found, nil
	}
	if len(r.index.found) > maxSeeks && name != "" {
		return r.fromWhole(name)
	}
	file, err := r.world.Open(r.own + "/index")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	found, err := r.index.read(file, name)
	if err == nil {
		r.index.found[name] = found
	}
	return found, err
}

// fromWhole is [Repository.Tracked] for a call that asks about many names.
func (r *Repository) fromWhole(name string) ([]Tracked, error) {
	all, err := r.Tracked("")
	at := func(name string) int {
		return sort.Search(len(all), func(i int) bool { return all[i].Name >= name })
	}
	return slices.Concat(all[at(name):at(name+"\x00")], all[at(name+"/"):at(name+"0")]), err // "0" follows "/".
}

func (x *index) read(file io.ReaderAt, name string) (found []Tracked, err error) {
	var header [indexHeader]byte
	if _, err := file.ReadAt(header[:], 0); err != nil || string(header[:4]) != "DIRC" {
		return nil, ErrIndex
	}
	compressed, count := binary.BigEndian.Uint32(header[4:]) >= 4, binary.BigEndian.Uint32(header[8:])
	start := int64(indexHeader)
	if !compressed && name != "" {
		start = x.seek(file, name)
	} else if name == "" {
		found = slices.Grow(found, int(min(int64(count), x.Size/statBytes)))
	}
	reader := bufio.NewReaderSize(io.NewSectionReader(file, start, x.Size), 4*indexWindow)
	previous, below := "", name+"/"
	for range count {
		data, _ := reader.Peek(indexWindow)
		entry, length := x.decode(data, previous, compressed)
		switch {
		case length == 0 && (start == indexHeader || len(data) < x.hashBytes):
			return nil, ErrIndex
		case length == 0:
			return found, nil // The entries have ended.
		case name == "" || entry.Name == name || strings.HasPrefix(entry.Name, below):
			found = append(found, entry)
		case entry.Name > below:
			return found, nil
		}
		previous = entry.Name
		_, _ = reader.Discard(length) // It was just read.
	}
	return found, nil
}

// seek returns the offset of an entry shortly before those of a name. Entries are
// aligned and sorted, and one is recognised by its mode and the length of its name.
func (x *index) seek(file io.ReaderAt, name string) int64 {
	low, high, window := int64(indexHeader), x.Size, make([]byte, indexWindow)
	for high-low > 2*indexWindow {
		middle := low + (high-low)/2/alignment*alignment
		n, _ := file.ReadAt(window, middle)
		above := high
		high = middle
		for at := 0; at < n; at += alignment {
			if entry, length := x.decode(window[at:n], "", false); length > 0 {
				if entry.Name < name {
					low, high = middle+int64(at), above
				}
				break
			}
		}
	}
	return low
}

// decode returns the entry that data starts with and its length, or a length of
// zero if there is none.
func (x *index) decode(data []byte, previous string, compressed bool) (entry Tracked, length int) {
	const extended, stage, nameLength = 0x4000, 0x3000, 0xfff
	at := statBytes + x.hashBytes
	if len(data) < at+4 {
		return entry, 0
	}
	number := func(at int) uint32 { return binary.BigEndian.Uint32(data[at:]) }
	switch number(modeAt) {
	case 0o100644, 0o100755, 0o120000, 0o160000, 0o040000:
	default:
		return entry, 0
	}
	flags := binary.BigEndian.Uint16(data[at:])
	if at += 2; flags&extended != 0 {
		at += 2
	}
	if compressed {
		dropped, n := offsetNumber(data[at:])
		previous, at = previous[:max(0, len(previous)-dropped)], at+n
	} else {
		previous = ""
	}
	end := bytes.IndexByte(data[at:], 0)
	total := len(previous) + end
	if end < 0 || total == 0 || min(total, nameLength) != int(flags&nameLength) {
		return entry, 0
	}
	entry = Tracked{
		Name: previous + string(data[at:at+end]), Unmerged: flags&stage != 0,
		changed:  time.Unix(int64(number(0)), int64(number(4))),
		modified: time.Unix(int64(number(8)), int64(number(12))),
		size:     number(sizeAt), hash: string(data[statBytes : statBytes+x.hashBytes]),
	}
	if compressed {
		return entry, at + end + 1
	}
	return entry, (at + end + alignment) / alignment * alignment
}

// offsetNumber reads git's variable-width number, and returns it with its width.
func offsetNumber(data []byte) (value, width int) {
	for _, b := range data[:min(len(data), 3)] {
		value, width = value<<7|int(b&0x7f), width+1
		if b&0x80 == 0 {
			break
		}
		value++
	}
	return value, width
}
