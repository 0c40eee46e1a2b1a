//go:build unix

package runs

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// stampOf identifies one version of a regular file. It uses the time of the
// inode's last change, which a program cannot set back.
func stampOf(path string) (stamp string, changed time.Time, err error) {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return "", changed, err
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return "", changed, errIrregular
	}
	return fmt.Sprintf("%x.%x.%x.%x", stat.Dev, stat.Ino, stat.Size, stat.Ctim.Nano()), time.Unix(stat.Ctim.Unix()), nil
}
