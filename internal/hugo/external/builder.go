// Package external builds a site with a hugo program, for sites that need
// another version or edition than the embedded one. It always renders the
// whole site, into a temporary folder.
package external

import (
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gatepost/gatepost/internal/base/proc"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/output"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// Builder implements [build.Builder].
type Builder struct {
	site   *build.Site
	inputs func() []string
}

// Open builds a site with program. The site comes with what the embedded Hugo
// could read of its configuration. If the program hangs on failing pages
// before it names one, explain is asked for their errors.
func Open(ctx context.Context, spec build.Spec, program string, site *build.Site,
	explain func() []build.Problem) *Builder {
	site.Stopped, site.Problems = false, nil
	hugo := &command{spec: spec, program: program, site: site, static: map[string][]byte{}}
	switch err := hugo.build(ctx); {
	case errors.Is(err, errDeadlock):
		site.Report(explain()...)
		if site.Stopped = true; !slices.ContainsFunc(site.Problems, func(p build.Problem) bool { return !p.Warning }) {
			site.Stop(err)
		}
	case err != nil:
		site.Stop(err)
	}
	return &Builder{site, hugo.inputs}
}

// inputs returns all that the program may have read, since it does not tell:
// the site's folder but for what Hugo and other tools keep there, and what is mounted.
func (c *command) inputs() []string {
	inputs := []string{c.program}
	skipped := func(dir string) bool {
		return slices.Contains([]string{".git", "node_modules"}, filepath.Base(dir)) ||
			filepath.Dir(dir) == c.spec.SiteDir() &&
				slices.Contains([]string{"public", "resources"}, filepath.Base(dir))
	}
	// Hidden names hold such things as run records, worktrees and local settings.
	hidden := func(name string) bool {
		return filepath.Dir(name) == c.spec.SiteDir() && strings.HasPrefix(filepath.Base(name), ".")
	}
	own := build.Below(c.spec.SiteDir(), func(dir string) bool { return skipped(dir) || hidden(dir) })
	inputs = append(inputs, slices.DeleteFunc(own, hidden)...)
	for _, name := range slices.Concat(c.site.Mounts, c.spec.HostFiles()) {
		inputs = append(inputs, build.Below(c.spec.Abs(name), skipped)...)
	}
	return append(inputs, c.site.PackageFiles(c.spec)...)
}

// Inputs implements [build.Builder].
func (b *Builder) Inputs() []string { return b.inputs() }

// Site implements [build.Builder].
func (b *Builder) Site() *build.Site { return b.site }

// Render implements [build.Builder]. All is rendered already.
func (*Builder) Render([]*build.Output) {}

// RenderAll implements [build.Builder].
func (*Builder) RenderAll() {}

// Publishers implements [build.Builder].
func (*Builder) Publishers(string) ([]*build.Output, bool) { return nil, false }

// Update implements [build.Builder]. Another state needs another build.
func (*Builder) Update(build.Spec) (updated, usable bool) { return false, true }

// IsComplete implements [build.Builder].
func (b *Builder) IsComplete() bool { return !b.site.Stopped }

// Close implements [build.Builder].
func (*Builder) Close() {}

var versionPattern = regexp.MustCompile(`v(\d+\.\d+(?:\.\d+)?)`)

// Version returns the version of a hugo program, or "" if it does not run.
func Version(ctx context.Context, program string) string {
	result, _ := proc.Run(ctx, proc.Spec{Argv: []string{program, "version"}}) // It then prints nothing.
	if match := versionPattern.FindSubmatch(result.Stdout); match != nil {
		return string(match[1])
	}
	return ""
}

func (c *command) build(ctx context.Context) error {
	scratch, err := c.spec.Scratch()
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	c.published = filepath.Join(scratch, "public")
	if err := os.Mkdir(c.published, 0o700); err != nil {
		return err
	}
	if c.spec.Overlay != nil {
		if c.copyRoot, err = copySite(c.spec, c.site, filepath.Join(scratch, "source")); err != nil {
			return fmt.Errorf("%scopy the site: %w", build.Crash, err)
		}
	}
	c.site.Version = cmp.Or(Version(ctx, c.program), "of an unknown version")
	if !c.site.Configured {
		if err := c.configure(ctx); err != nil {
			return err
		}
	}
	if c.site.CheckThemes(); c.site.Stopped {
		return nil
	}
	for _, name := range c.site.ContentFiles(c.spec) {
		if info, err := os.Stat(c.spec.Abs(name)); err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("\"%s:1:1\": it is not a regular file, so Hugo would wait on it", c.spec.Abs(name))
		}
	}
	if err := c.render(ctx); err != nil {
		return err
	}
	var reading errgroup.Group
	reading.Go(c.readOutput)
	if err := cmp.Or(c.listPages(ctx), reading.Wait()); err != nil {
		return err
	}
	c.addStatic()
	return nil
}

// configure asks for the settings that the embedded Hugo could not read.
func (c *command) configure(ctx context.Context) error {
	text, err := c.runOnSite(ctx, "config", "--format", "json")
	if err != nil {
		return err
	}
	var config struct {
		wire.Settings
		BaseURL    string
		Pagination struct{ Path string }
		Module     struct {
			Mounts []struct{ Source, Target string }
		}
	}
	config.Version = c.site.Version
	if err := json.Unmarshal([]byte(text), &config); err != nil {
		return fmt.Errorf("%sread `hugo config`: %w", build.Crash, err)
	}
	c.site.Settings, c.site.Configured = config.Settings, true
	c.site.PagerPath = cmp.Or(config.Pagination.Path, "page")
	c.site.Index.Hosts = []output.Host{output.NewHost(config.BaseURL, "")}
	for _, mount := range config.Module.Mounts {
		c.site.Mount(path.Join(c.spec.Dir, filepath.ToSlash(mount.Source)), mount.Target)
	}
	return nil
}

func (c *command) render(ctx context.Context) error {
	args := []string{"--destination", c.published, "--noBuildLock"}
	if c.spec.Kind == build.Preview {
		args = append(args, "--buildDrafts", "--buildFuture", "--buildExpired")
	}
	if c.site.Deploy.BuildDrafts && c.spec.Kind == build.Live {
		args = append(args, "--buildDrafts")
	}
	if c.site.Deploy.BuildFuture && c.spec.Kind == build.Live {
		args = append(args, "--buildFuture")
	}
	if c.site.Deploy.Minify {
		args = append(args, "--minify")
	}
	_, err := c.runOnSite(ctx, args...)
	if errors.Is(err, errLogged) {
		return nil
	}
	return err
}

func (c *command) listPages(ctx context.Context) error {
	text, err := c.runOnSite(ctx, "list", "all")
	if err != nil && !errors.Is(err, errLogged) {
		return err
	}
	reader := csv.NewReader(strings.NewReader(text[max(0, strings.Index(text, "path,")):]))
	reader.FieldsPerRecord, reader.LazyQuotes = -1, true
	rows, err := reader.ReadAll()
	if err != nil {
		return fmt.Errorf("%sread `hugo list all`: %w", build.Crash, err)
	}
	if len(rows) == 0 && c.site.Fails(c.spec) {
		c.site.Stopped = true // Without the list, no link can be traced to its source.
	}
	var pages []*build.Page
	for _, row := range rows[min(1, len(rows)):] {
		page := c.page(func(column string) string {
			if i := slices.Index(rows[0], column); i >= 0 && i < len(row) {
				return row[i]
			}
			return ""
		})
		if page.State == wire.Published || page.State == wire.Unrendered {
			pages = append(pages, page)
		} else {
			c.site.Omitted = append(c.site.Omitted, page.File)
		}
	}
	slices.Sort(c.site.Omitted)
	c.site.SetPages(pages)
	for _, name := range c.site.ContentFiles(c.spec) {
		// Hugo lists neither resources nor pages that are in no list.
		if _, omitted := slices.BinarySearch(c.site.Omitted, name); !omitted && c.site.PagesOf(name) == nil {
			pages = append(pages, &build.Page{ID: name, Page: wire.Page{File: name, State: wire.Unrendered}})
		}
	}
	c.site.SetPages(pages)
	return nil
}

// page makes a page of one row of `hugo list all`.
func (c *command) page(cell func(column string) string) *build.Page {
	date := func(column string) time.Time {
		parsed, _ := time.Parse(time.RFC3339, cell(column)) // No date is zero.
		return parsed
	}
	file := c.original(cell("path"))
	if !filepath.IsAbs(file) {
		file = filepath.Join(c.spec.SiteDir(), file)
	}
	page := &build.Page{ID: file + cell("permalink"), Page: wire.Page{
		File: c.spec.Rel(file), Kind: cmp.Or(cell("kind"), "page"), Draft: cell("draft") == "true",
		Date: date("date"), PublishDate: date("publishDate"), ExpiryDate: date("expiryDate"),
	}}
	page.State = c.site.StateAt(&page.Page, c.spec.Now)
	index := c.site.Index
	if target := index.Resolve(index.At("/"), cell("permalink")); target.Reach == output.Internal {
		page.URL = target.Path
		page.Outputs = []*build.Output{{Page: page, Address: target.Address(), Format: "html"}}
	} else if page.State == wire.Published {
		page.State = wire.Unrendered
	}
	return page
}
