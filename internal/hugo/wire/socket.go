package wire

import (
	"net"
	"os"
	"path/filepath"
	"time"
)

const (
	// BeatInterval is how often a process that is working on an answer sends a
	// line break, to show that it has not been stopped.
	BeatInterval = 250 * time.Millisecond
	// LockSuffix ends the name of the file that a socket's process keeps locked.
	LockSuffix = ".lock"
	// maxSocketPath is the longest path of a socket that every system accepts.
	maxSocketPath = 100
)

// Listen makes a socket. Closing it leaves its file.
func Listen(socket string) (net.Listener, error) {
	return byShortPath(socket, func(name string) (net.Listener, error) {
		listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: name})
		if err != nil {
			return nil, err
		}
		listener.SetUnlinkOnClose(false)
		return listener, nil
	})
}

// Dial connects to a socket.
func Dial(socket string) (net.Conn, error) {
	return byShortPath(socket, func(name string) (net.Conn, error) { return net.Dial("unix", name) })
}

// Dismiss takes a socket from its process, which exits when it notices. Another
// can take its place at once, even if this one is stopped.
func Dismiss(socket string) {
	_ = os.Remove(socket) // The process may have been quicker.
	_ = os.Remove(socket + LockSuffix)
}

// byShortPath calls use with a path of the socket that is short enough: its
// own, or one through a symbolic link that lasts for the call.
func byShortPath[T any](socket string, use func(name string) (T, error)) (result T, err error) {
	if len(socket) <= maxSocketPath {
		return use(socket)
	}
	dir, err := os.MkdirTemp("", "gp")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(dir)
	if err := os.Symlink(filepath.Dir(socket), filepath.Join(dir, "w")); err != nil {
		return result, err
	}
	return use(filepath.Join(dir, "w", filepath.Base(socket)))
}
