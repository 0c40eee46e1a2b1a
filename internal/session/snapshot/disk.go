package snapshot

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/filetime"
	"github.com/gatepost/gatepost/internal/base/parallel"
	"github.com/gatepost/gatepost/internal/base/userdir"
)

const (
	// largeBytes is the size from which an untracked binary file is not read.
	largeBytes = 256 << 10
	// settled is the age from which a file's times are sure to change with its
	// content, on file systems with the coarsest clocks too.
	settled = 2 * time.Second
)

// Disk returns the project as it is on disk. A file that git's index or an
// earlier snapshot has seen as it is costs one stat.
func (p *Project) Disk(ctx context.Context) (Snapshot, error) {
	listed, err := p.list(ctx)
	if err != nil {
		return nil, err
	}
	r := p.newReader()
	r.known = p.loadKnown()
	names := slices.AppendSeq(make([]string, 0, len(listed)), maps.Keys(listed))
	names = slices.DeleteFunc(names, func(name string) bool { return Below(name, p.Skip) })
	files := make([]File, len(names))
	parallel.For(len(names), func(i int) {
		if ctx.Err() == nil {
			files[i] = r.describe(names[i], listed[names[i]])
		}
	})
	if !maps.Equal(r.known, r.learned) {
		p.saveKnown(r.learned) // If the time is up, the next attempt starts from here.
	}
	if err := ctx.Err(); err != nil {
		return nil, fmt.Errorf("read the project's files: %w", err)
	}
	s := make(Snapshot, len(names))
	for i, name := range names {
		s.Set(name, files[i])
	}
	return s, nil
}

// Files returns only the named files as they are on disk. It starts no process.
func (p *Project) Files(names []string) Snapshot {
	r, s := p.newReader(), Snapshot{}
	for _, name := range names {
		s.Set(name, r.describe(name, candidate{}))
	}
	return s
}

// reader describes files on disk. It is safe for concurrent use.
type reader struct {
	*Project
	newHash func() hash.Hash
	buffers sync.Pool
	// known holds the files that an earlier snapshot had to read, and learned those of this one.
	known, learned Snapshot
	learning       sync.Mutex
}

func (r *reader) learn(name string, file File) {
	r.learning.Lock()
	defer r.learning.Unlock()
	r.learned[name] = File{ID: file.ID, Stamp: file.Stamp}
}

func (p *Project) newReader() *reader {
	algorithm := sync.OnceValue(func() func() hash.Hash {
		if repo := p.Repo(); repo != nil && repo.UsesSHA256() {
			return sha256.New
		}
		return sha1.New
	})
	return &reader{Project: p, newHash: func() hash.Hash { return algorithm()() }, learned: Snapshot{}}
}

func (r *reader) describe(name string, listed candidate) File {
	info, err := os.Lstat(r.Abs(name))
	if err != nil || !info.Mode().IsRegular() && info.Mode()&fs.ModeSymlink == 0 {
		return File{}
	}
	changed := filetime.Changed(info)
	file := File{Stamp: Stamp(info), Repo: listed.repo, Traits: listed.traits}
	if info.Size() > largeBytes {
		file.Traits |= Large
	}
	if !info.Mode().IsRegular() {
		file.Traits |= Link
	}
	switch known := r.known[name]; {
	case known.Stamp == file.Stamp && known.ID != "":
		file.ID = known.ID
		r.learn(name, file)
	case listed.Changed.Equal(changed) && listed.Size == info.Size():
		file.ID = listed.ID
	default:
		if file.ID = r.identify(name, file, info.Size()); file.ID != "" && time.Since(changed) > settled {
			r.learn(name, file)
		}
	}
	if file.ID != "" && file.ID == listed.ID {
		file.Traits |= InGit
	}
	return file
}

// identify returns git's id for a file's content, or "" if it is not read.
func (r *reader) identify(name string, file File, size int64) string {
	var content io.Reader
	if file.Has(Link) {
		target, _ := os.Readlink(r.Abs(name))
		content, size = strings.NewReader(filepath.ToSlash(target)), int64(len(target))
	} else {
		opened, err := os.Open(r.Abs(name))
		if err != nil {
			return ""
		}
		defer opened.Close()
		content = struct{ io.Reader }{opened} // Its WriteTo would allocate a buffer for each file.
	}
	buffer, reused := r.buffers.Get().(*bufio.Reader)
	if !reused {
		buffer = bufio.NewReaderSize(nil, 32<<10)
	}
	defer r.buffers.Put(buffer)
	buffer.Reset(content)
	if start, _ := buffer.Peek(8000); file.Has(Large) && !file.Has(Tracked) && isBinary(start) {
		return ""
	}
	sum := r.newHash()
	fmt.Fprintf(sum, "blob %d\x00", size)
	if _, err := buffer.WriteTo(sum); err != nil {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil))
}

func isBinary(content []byte) bool { return bytes.IndexByte(content, 0) >= 0 }

// Stamp returns a text that changes whenever the file is written.
func Stamp(info fs.FileInfo) string {
	stamp := strconv.AppendInt(make([]byte, 0, 48), info.Size(), 36)
	stamp = strconv.AppendInt(append(stamp, '.'), info.ModTime().UnixNano(), 36)
	return string(strconv.AppendInt(append(stamp, '.'), filetime.Changed(info).UnixNano(), 36))
}

// knownFile is the cache of the ids that had to be computed. Its first line is the hash of the rest.
func (p *Project) knownFile() (string, error) {
	dir, err := userdir.Cache()
	return filepath.Join(dir, "snapshots", checksum.Of(p.Root)), err
}

func (p *Project) loadKnown() Snapshot {
	file, _ := p.knownFile()
	content, _ := os.ReadFile(file)
	hash, encoded, _ := bytes.Cut(content, []byte("\n"))
	if string(hash) != checksum.Of(encoded) {
		return nil
	}
	known, _ := Decode(encoded)
	return known
}

func (p *Project) saveKnown(known Snapshot) {
	if file, err := p.knownFile(); err == nil {
		encoded := known.Encode()
		// Without it the files are read again.
		_ = userdir.WriteFile(file, append([]byte(checksum.Of(encoded)+"\n"), encoded...))
	}
}
