package terraformplan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/base/lazy"
	"github.com/gatepost/gatepost/internal/base/proc"
)

const lockFile = ".terraform.lock.hcl"

// initialise runs init, and returns a function that puts the lock file back as
// it was. init must be free to write it: one made on another platform lacks the
// checksum that plan asks for, and no option makes init write elsewhere.
func (p *program) initialise(ctx context.Context) (result proc.Result, restore func(), err error) {
	name := path.Join(p.dir, lockFile)
	lock := p.pass.Abs(name)
	before, err := os.ReadFile(lock)
	existed := !errors.Is(err, fs.ErrNotExist)
	if err != nil && existed {
		return result, func() {}, err
	}
	var modified time.Time
	if info, err := os.Stat(lock); err == nil {
		modified = info.ModTime()
	}
	result, err = p.run(ctx, "init", "-input=false", "-no-color")
	written, _ := os.ReadFile(lock) // A module without providers has none.
	if err == nil && existed && !locksAll(before, written) {
		err = fmt.Errorf("%s is out of date; run init and commit the file", name)
	}
	return result, func() {
		switch now, _ := os.ReadFile(lock); {
		case bytes.Equal(now, before), !bytes.Equal(now, written): // Nothing to undo, or someone else wrote it since.
		case !existed:
			_ = os.Remove(lock)
		case os.WriteFile(lock, before, 0o644) == nil:
			_ = os.Chtimes(lock, time.Time{}, modified)
		}
	}, err
}

var lockedVersion = lazy.Regexp(`provider\s+"[^"]*/([^"/]+/[^"/]+)"\s*\{[^}]*?\bversion\s*=\s*"([^"]+)"`)

// locksAll reports whether before already named each provider and version that
// init chose. The registry's host is left out, as OpenTofu replaces Terraform's.
func locksAll(before, after []byte) bool {
	locked := lockedVersion.Get().FindAllSubmatch(before, -1)
	for _, chosen := range lockedVersion.Get().FindAllSubmatch(after, -1) {
		same := func(known [][]byte) bool { return slices.EqualFunc(known[1:], chosen[1:], bytes.Equal) }
		if !slices.ContainsFunc(locked, same) {
			return false
		}
	}
	return true
}
