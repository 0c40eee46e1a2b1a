//go:build unix

package policy

import (
	"io/fs"
	"syscall"
)

// hasChangeTime says that files carry a time of last change that no program can set.
const hasChangeTime = true

func inode(info fs.FileInfo) int64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return int64(stat.Ino)
	}
	return 0
}
