package site

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/proc"
	"github.com/gatepost/gatepost/internal/base/second"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

const (
	// How long, and how often, a warm process that was just started is tried.
	startLimit   = 2 * time.Second
	dialInterval = 2 * time.Millisecond
	// silenceLimit is how long a warm process may show no sign of life.
	silenceLimit = 8 * wire.BeatInterval
)

func allowsWarm(env checks.Env) bool {
	return env.Warm && env.CacheDir != "" && os.Getenv("GATEPOST_WARM") != "0"
}

// Prewarm starts the warm Hugo process of the project's first site, if env
// allows one, so that the first edit finds the site read. It returns at once;
// a failure only means that the next check runs cold.
func Prewarm(env checks.Env) {
	if !allowsWarm(env) {
		return
	}
	dir, found := Detect(env.Root, ConfigOf(env))
	options, err := optionsOf(env, dir)
	if !found || err != nil {
		return
	}
	socket, err := socketOf(options)
	if err != nil {
		return
	}
	if connection, err := wire.Dial(socket); err == nil {
		_ = connection.Close()
		return
	}
	_ = detach(wire.Launch{Options: options, AddressFile: socket, Prepare: true})
}

// socketOf returns where the warm process for these options listens. The name
// covers all that a running process could not notice or be told, so another
// version or environment never reaches it.
func socketOf(options wire.Options) (string, error) {
	program, err := second.Path()
	if err != nil {
		return "", err
	}
	info, err := os.Stat(program)
	if err != nil {
		return "", err
	}
	environment := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return !strings.HasPrefix(name, "HUGO") && name != "CI"
	})
	slices.Sort(environment)
	identity := fmt.Sprint(options, info.Size(), info.ModTime().UnixNano(), environment)
	return filepath.Join(options.CacheDir, "hugo", "warm", checksum.Short(identity, 16)), nil
}

func detach(launch wire.Launch) error {
	spec, err := command(launch)
	if err != nil {
		return err
	}
	spec.Dir = os.TempDir() // On Windows, a working folder cannot be deleted.
	return proc.Detach(spec)
}

// dialWarm connects to the warm process, and starts one if there is none.
func dialWarm(ctx context.Context, options wire.Options) (*line, error) {
	socket, err := socketOf(options)
	if err != nil {
		return nil, err
	}
	connection, err := wire.Dial(socket)
	if err != nil {
		if err := detach(wire.Launch{Options: options, AddressFile: socket}); err != nil {
			return nil, err
		}
	}
	for start := time.Now(); err != nil; connection, err = wire.Dial(socket) {
		if ctx.Err() != nil {
			return nil, err
		}
		if time.Since(start) > startLimit {
			wire.Dismiss(socket) // A stopped process may have the lock.
			return nil, err
		}
		time.Sleep(dialInterval)
	}
	watched := watchedConn{connection, socket}
	return newLine(watched, watched, func() string {
		_ = connection.Close()
		return ""
	}), nil
}

// watchedConn is a connection that fails, and dismisses its process, when that
// shows no sign of life. The next hook then starts another.
type watchedConn struct {
	net.Conn
	socket string
}

func (c watchedConn) Read(data []byte) (int, error)  { return c.inTime(c.Conn.Read, data) }
func (c watchedConn) Write(data []byte) (int, error) { return c.inTime(c.Conn.Write, data) }

func (c watchedConn) inTime(move func([]byte) (int, error), data []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(silenceLimit)); err != nil {
		return 0, err
	}
	n, err := move(data)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		wire.Dismiss(c.socket)
	}
	return n, err
}
