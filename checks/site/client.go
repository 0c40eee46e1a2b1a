package site

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/version"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// client asks gatepost-hugo about one tree, one request at a time.
type client struct {
	options wire.Options
	folders Folders
	// base holds what all requests about the tree have in common.
	base wire.Request

	mu sync.Mutex
	// warm says that the warm process is in use or yet to be tried.
	warm bool
	line *line
}

// line is a connection to a gatepost-hugo process.
type line struct {
	*json.Encoder
	*json.Decoder
	// hangUp ends the connection, and returns what the process had to say.
	hangUp func() string
}

func newLine(in io.Reader, out io.Writer, hangUp func() string) *line {
	return &line{json.NewEncoder(out), json.NewDecoder(in), sync.OnceValue(hangUp)}
}

type clientKey struct{}

func clientOf(tree *checks.Tree) (*client, error) {
	return checks.Shared(tree, clientKey{}, func() (*client, error) {
		options, err := optionsOf(tree.Env)
		if err != nil {
			return nil, err
		}
		c := &client{options: options, folders: ReadFolders(tree.Root, options.Dir), warm: allowsWarm(tree.Env)}
		c.base = wire.Request{Run: rand.Text(), Now: tree.Now, Overlay: tree.Overlay}
		if tree.Change != nil {
			c.base.Change = changedInSite(tree.Change, c.folders)
		}
		tree.OnClose(c.close)
		if options.CacheDir == "" {
			c.options.CacheDir, err = os.MkdirTemp("", "gatepost-cache")
			tree.OnClose(func() error { return os.RemoveAll(c.options.CacheDir) })
		}
		return c, err
	})
}

func optionsOf(env checks.Env) (wire.Options, error) {
	hugo := ConfigOf(env)
	dir, found := Detect(env.Root, hugo)
	if !found {
		return wire.Options{}, ErrNoSite
	}
	if !exists(filepath.Join(env.Root, dir)) {
		return wire.Options{}, fmt.Errorf("hugo.dir names %q, which does not exist", dir)
	}
	root, err := filepath.EvalSymlinks(env.Root) // Hugo and git name files by their real paths.
	return wire.Options{
		Version: version.Version, Root: root, Dir: dir, Environment: hugo.Environment, Binary: hugo.Binary,
		CacheDir: env.CacheDir, Trusted: env.Trusted, Offline: env.Offline,
	}, err
}

// changedInSite returns the part of a change that concerns the site. It is not nil.
func changedInSite(change *checks.Change, folders Folders) []wire.Changed {
	changed := []wire.Changed{}
	for _, file := range change.Files {
		entry := wire.Changed{Path: file.Path, Kind: file.Kind}
		if file.Kind == checks.Renamed {
			changed = append(changed, wire.Changed{Path: file.From, Kind: checks.Deleted})
			entry.Kind = checks.Added
		}
		inContent := slices.ContainsFunc(folders.Content, func(dir string) bool { return within(dir, file.Path) })
		if file.Kind == checks.Modified && inContent && page.IsContent(file.Path) {
			before, err := change.Before(file.Path)
			if entry.Before = append([]byte{}, before...); err != nil {
				entry = wire.Changed{Path: file.Path, Kind: checks.Deleted} // Assume the most.
			}
		}
		changed = append(changed, entry)
	}
	return slices.DeleteFunc(changed, func(c wire.Changed) bool { return !folders.Holds(c.Path) })
}

// ask sends a request. If the warm process fails in any way, a cold one answers.
func (c *client) ask(ctx context.Context, question wire.Request) (wire.Response, error) {
	request := c.base
	request.Question, request.Files, request.Ignore = question.Question, question.Files, question.Ignore
	c.mu.Lock()
	defer c.mu.Unlock()
	response, err := c.exchange(ctx, request)
	if err != nil && c.warm && ctx.Err() == nil {
		c.warm = false
		response, err = c.exchange(ctx, request)
	}
	if err == nil && response.Obstacle != nil {
		err = response.Obstacle
	}
	return response, err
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
	return wire.Response{}, fmt.Errorf("%s ended without an answer (%w): %s", programName, err, lastWords)
}

func (c *client) close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.line != nil {
		c.line.hangUp()
	}
	return nil
}
