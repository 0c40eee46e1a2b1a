package external

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gatepost/gatepost/internal/base/parallel"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/output"
)

// readOutput moves the rendered files into the index, and sets aside those that may be static.
func (c *command) readOutput() error {
	var names []string
	err := fs.WalkDir(os.DirFS(c.published), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	errs := make([]error, len(names))
	parallel.For(len(names), func(i int) { errs[i] = c.take(names[i]) })
	if err := cmp.Or(err, errors.Join(errs...)); err != nil {
		return fmt.Errorf("%sread what it published: %w", build.Crash, err)
	}
	return nil
}

func (c *command) take(name string) (err error) {
	address, file := "/"+name, filepath.Join(c.published, name)
	var content []byte
	if output.NeedsContent(address) {
		if content, err = os.ReadFile(file); err != nil {
			return err
		}
	}
	if c.isStatic(name) {
		c.mu.Lock()
		c.static[address] = content
		c.mu.Unlock()
	} else {
		c.site.Index.Add(address, content)
	}
	return os.Remove(file)
}

// addStatic adds the files that were set aside, once the pages are known. A page takes the place of a static file.
func (c *command) addStatic() {
	for address, content := range c.static {
		if c.site.OutputsAt(address) != nil {
			c.site.Index.Add(address, content)
			continue
		}
		c.site.Index.AddStatic(address, func() (io.ReadCloser, error) {
			return io.NopCloser(bytes.NewReader(content)), nil
		})
	}
}

func (c *command) isStatic(name string) bool {
	return slices.ContainsFunc(c.site.StaticDirs, func(dir string) bool {
		_, err := os.Stat(filepath.Join(inCopy(c.copyRoot, c.spec.Abs(dir)), name))
		return err == nil
	})
}
