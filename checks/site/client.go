package site

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/second"
	"github.com/gatepost/gatepost/internal/base/version"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// client asks gatepost-hugo about one site in one tree, one request at a time.
type client struct {
	options wire.Options
	folders Folders
	// base holds what all requests about the tree have in common.
	base wire.Request

	mu sync.Mutex
	// warm says that the warm process is in use or yet to be tried.
	warm bool
	line *line
	// used is what the builds have read so far.
	used []string
	// suspects holds, in a baseline, the errors whose age is to be settled, by the ignored paths that gave them.
	suspects map[string][]wire.Suspect
}

// line is a connection to a gatepost-hugo process.
type line struct {
	*json.Encoder
	*json.Decoder
	// hangUp ends the connection, and returns what the process had to say.
	hangUp func() string
	// dismiss, if set, has an idle process exit by itself. It does not wait, as freeing its memory takes long.
	dismiss func()
}

func newLine(in io.Reader, out io.Writer, hangUp func() string) *line {
	return &line{Encoder: json.NewEncoder(out), Decoder: json.NewDecoder(in), hangUp: sync.OnceValue(hangUp)}
}

type clientsKey struct{}

// clientsOf returns a client for each of the tree's sites.
func clientsOf(tree *checks.Tree) ([]*client, error) {
	return checks.Shared(tree, clientsKey{}, func() (clients []*client, err error) {
		env := tree.Env
		if foldersOf(tree) == nil {
			return nil, ErrNoSite
		}
		warm := env.Quick && allowsWarm(env)
		if env.CacheDir == "" {
			if env.CacheDir, err = os.MkdirTemp("", "gatepost-cache"); err != nil {
				return nil, err
			}
			defer tree.OnClose(func() error { return os.RemoveAll(env.CacheDir) })
		}
		for _, folders := range foldersOf(tree) {
			options, err := optionsOf(env, folders.Dir)
			if err != nil {
				return nil, err
			}
			c := &client{options: options, folders: folders, base: baseRequest(tree, folders), warm: warm,
				suspects: map[string][]wire.Suspect{}}
			tree.OnClose(c.close)
			clients = append(clients, c)
		}
		return clients, nil
	})
}

func optionsOf(env checks.Env, dir string) (wire.Options, error) {
	if !exists(filepath.Join(env.Root, dir)) {
		return wire.Options{}, fmt.Errorf("hugo.dir names %q, which does not exist", dir)
	}
	hugo := ConfigOf(env)
	root, err := filepath.EvalSymlinks(env.Root) // Hugo and git name files by their real paths.
	return wire.Options{
		Version: version.Version, Root: root, Dir: dir, Environment: hugo.Environment, Binary: hugo.Binary,
		CacheDir: env.CacheDir, Trusted: env.Trusted, Offline: env.Offline,
	}, err
}

// ask sends a request. If the warm process fails in any way, a cold one answers.
// The response has all that the site's builds have used.
func (c *client) ask(ctx context.Context, question wire.Request) (wire.Response, error) {
	request := c.base
	request.Question, request.Files, request.Ignore = question.Question, question.Files, question.Ignore
	if request.Question == wire.AskPages {
		request.Past = nil // It may be large.
	}
	request.MapNames(wire.Escape)
	c.mu.Lock()
	defer c.mu.Unlock()
	if request.Question == wire.AskLinks {
		request.Suspects = c.suspects[fmt.Sprint(request.Ignore)]
	}
	response, err := c.exchange(ctx, request)
	if err != nil && c.warm && ctx.Err() == nil {
		c.warm = false
		response, err = c.exchange(ctx, request)
	}
	response.MapNames(wire.Unescape)
	c.used = append(c.used, response.Used...)
	response.Used = slices.Clip(c.used)
	if err == nil && response.Failure != nil {
		err = response.Failure
	}
	return response, err
}

// passOn tells the site's client in the baseline which errors it will be asked
// about. Without that it renders every page, so a failure here costs only time.
func (c *client) passOn(tree *checks.Tree, ignore []string, suspects []wire.Suspect) {
	if len(suspects) == 0 {
		return
	}
	before, err := tree.Before()
	if err != nil {
		return
	}
	clients, _ := clientsOf(before)
	for _, past := range clients {
		if past.folders.Dir == c.folders.Dir {
			past.mu.Lock()
			past.suspects[fmt.Sprint(ignore)] = suspects
			past.mu.Unlock()
		}
	}
}

func (c *client) exchange(ctx context.Context, request wire.Request) (response wire.Response, err error) {
	if err := ctx.Err(); err != nil {
		return response, err
	}
	if c.line == nil {
		connect := startCold
		if c.warm {
			connect = dialWarm
		}
		if c.line, err = connect(ctx, c.options); err != nil {
			return response, err
		}
	}
	line := c.line
	defer context.AfterFunc(ctx, func() { line.hangUp() })()
	if err = line.Encode(request); err == nil {
		err = line.Decode(&response)
	}
	if err == nil {
		return response, nil
	}
	c.line = nil
	lastWords := strings.TrimSpace(line.hangUp())
	if ctx.Err() != nil {
		return wire.Response{}, ctx.Err()
	}
	return wire.Response{}, fmt.Errorf("%s ended without an answer (%w): %s", second.Name, err, lastWords)
}

func (c *client) close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.line == nil:
	case c.line.dismiss == nil || runtime.GOOS == "windows": // There, a folder in which a process works cannot be removed.
		c.line.hangUp()
	default:
		c.line.dismiss()
	}
	return nil
}
