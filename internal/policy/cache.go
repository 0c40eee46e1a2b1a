package policy

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/filetime"
	"github.com/gatepost/gatepost/internal/base/userdir"
)

// A cache file is a seal, the stamp of the files, the digest of their content,
// and then what was made of them. The first three are SHA-256 sums.
const (
	stampAt  = sha256.Size
	digestAt = 2 * sha256.Size
	madeAt   = 3 * sha256.Size
)

// Digest returns a hash of the files' names and content, and of the signing key.
func (l *Listing) Digest() ([]byte, error) {
	if err := l.read(); err != nil {
		return nil, err
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", l.Key)
	for i, file := range l.found {
		fmt.Fprintf(hash, "%q %q %d\n", file.shown, file.folder, len(l.contents[i]))
		hash.Write(l.contents[i])
	}
	return hash.Sum(nil), nil
}

// Stamp returns a hash that changes whenever one of the files does, without
// reading them. It is nil if their times cannot show that. The files must be on disk.
func (l *Listing) Stamp() []byte {
	stamp := fmt.Appendf(nil, "%q", l.Key)
	for _, file := range l.found {
		if !l.listed.After(settled(file.info)) || !hasChangeTime {
			return nil
		}
		stamp = append(append(append(stamp, file.shown...), 0), file.folder...)
		stamp = appendIdentity(append(stamp, 0), file.info)
	}
	sum := sha256.Sum256(stamp)
	return sum[:]
}

// settled returns when a further change to the file is sure to get another time.
// Some file systems count in whole seconds, or in two.
func settled(info fs.FileInfo) time.Time {
	changed := filetime.Changed(info)
	if changed.Nanosecond() == 0 {
		return changed.Add(3 * time.Second)
	}
	return changed.Add(50 * time.Millisecond)
}

func appendIdentity(to []byte, info fs.FileInfo) []byte {
	identity := []int64{info.Size(), info.ModTime().UnixNano(), filetime.Changed(info).UnixNano(), inode(info)}
	for _, number := range identity {
		to = binary.LittleEndian.AppendUint64(to, uint64(number))
	}
	return to
}

// Cached returns what build makes of the files, which must be on disk. It keeps
// the result in the cache folder, under the given name, for as long as their
// content stays the same.
//
// The entry is sealed with the identity of the running program's file. A
// repository cannot know that, so an entry that it plants is ignored, as is a
// damaged one and one that another build of gatepost wrote.
func (l *Listing) Cached(name string, build func() ([]byte, error)) ([]byte, error) {
	file, seal, err := cacheEntry(name)
	if err != nil {
		return build()
	}
	kept, _ := os.ReadFile(file)
	sound := len(kept) >= madeAt && hmac.Equal(kept[:stampAt], seal(kept[stampAt:]))
	stamp := l.Stamp()
	if sound && bytes.Equal(kept[stampAt:digestAt], stamp) {
		return kept[madeAt:], nil
	}
	digest, err := l.Digest()
	if err != nil {
		return nil, err
	}
	var made []byte
	if sound && bytes.Equal(kept[digestAt:madeAt], digest) {
		if made = kept[madeAt:]; stamp == nil {
			return made, nil
		}
	} else if made, err = build(); err != nil {
		return nil, err
	}
	if stamp == nil {
		stamp = make([]byte, sha256.Size)
	}
	entry := slices.Concat(stamp, digest, made)
	_ = userdir.WriteFile(file, append(seal(entry), entry...)) // Without a cache, the next call compiles again.
	return made, nil
}

// cacheEntry returns the file for a name, and the function that seals its content.
func cacheEntry(name string) (file string, seal func([]byte) []byte, err error) {
	dir, err := userdir.Cache()
	if err != nil {
		return "", nil, err
	}
	program, err := os.Executable()
	if err != nil {
		return "", nil, err
	}
	info, err := os.Stat(program)
	if err != nil {
		return "", nil, err
	}
	return filepath.Join(dir, "policy", checksum.Short(program+"\x00"+name, 32)), func(content []byte) []byte {
		mac := hmac.New(sha256.New, appendIdentity(nil, info))
		mac.Write(content)
		return mac.Sum(nil)
	}, nil
}
