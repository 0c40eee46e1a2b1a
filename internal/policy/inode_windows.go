package policy

import (
	"io/fs"
	"syscall"
)

// hasChangeTime says that files carry a time of last change that no program can set.
const hasChangeTime = false

// inode returns the file's time of creation, which tells one copy from another.
func inode(info fs.FileInfo) int64 {
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		return data.CreationTime.Nanoseconds()
	}
	return 0
}
