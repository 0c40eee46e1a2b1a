// Package filetime tells when a file last changed.
package filetime

import (
	"io/fs"
	"time"

	"github.com/djherbis/times"
)

// Changed returns when a file's content, name or mode last changed. Unlike the
// modification time, programs such as cp -p and tar cannot set it back. On
// Windows it is the modification time. info must come from package os.
func Changed(info fs.FileInfo) time.Time {
	if all := times.Get(info); all.HasChangeTime() {
		return all.ChangeTime()
	}
	return info.ModTime()
}
