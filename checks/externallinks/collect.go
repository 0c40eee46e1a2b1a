package externallinks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/pagemeta"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/checks/site"
)

// collect returns the external links of the pass's files. Those of files that
// belong to no site are read as written.
func collect(ctx context.Context, pass *checks.Pass) (links []site.Link, err error) {
	pass.Examined()
	inSite := func(name string) bool { return site.Holds(pass.Tree, name) }
	narrowToChange(pass)
	if slices.ContainsFunc(pass.Files, inSite) {
		if links, err = site.ExternalLinks(ctx, pass); err != nil {
			return nil, err
		}
		links = slices.DeleteFunc(links, func(link site.Link) bool { return !inSite(link.File) })
	}
	for _, name := range pass.Files {
		if !page.IsContent(name) || inSite(name) {
			continue
		}
		file, err := page.Load(pass.Tree, name)
		if err != nil {
			return nil, err
		}
		pass.Examined(name)
		if _, err := file.Markdown(); page.IsMarkdown(name) && err != nil {
			pass.Incomplete(fmt.Sprintf("%s: %v", name, err))
		}
		for _, link := range file.Links() {
			if !link.Unused && isExternal(link.URL) && !strings.Contains(link.URL, "{{") {
				links = append(links,
					site.Link{URL: link.URL, File: name, Line: link.Pos.Line, Column: link.Pos.Column})
			}
		}
	}
	return links, nil
}

// isTemplate reports whether a file may put links on many pages: a layout, or
// the configuration with its menus.
func isTemplate(name string) bool {
	return strings.Contains("/"+name, "/layouts/") && path.Ext(name) == ".html" || pagemeta.IsSiteConfig(name)
}

// narrowToChange puts the templates that a change touched in the place of the
// unchanged pages that show them, whose own links are no concern of the change.
func narrowToChange(pass *checks.Pass) {
	change := cmp.Or(pass.Change, pass.Undone)
	if change == nil || !slices.ContainsFunc(change.Files,
		func(f checks.ChangedFile) bool { return isTemplate(f.Path) }) {
		return
	}
	var files []string
	for _, file := range change.Files {
		name := file.Path
		if pass.Undone != nil {
			name = file.OldPath()
		}
		if _, matched := slices.BinarySearch(pass.Files, name); matched ||
			isTemplate(name) && site.Holds(pass.Tree, name) {
			files = append(files, name)
		}
	}
	pass.Files = slices.Sorted(slices.Values(files))
}

func isExternal(address string) bool {
	address = strings.ToLower(strings.TrimSpace(address))
	return strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://") ||
		strings.HasPrefix(address, "//")
}

// normalize returns the URL that a browser would request for a link.
func normalize(written string) (*url.URL, error) {
	written, _, _ = strings.Cut(strings.TrimSpace(written), "#")
	if strings.HasPrefix(written, "//") {
		written = "https:" + written
	}
	target, err := url.Parse(escapeStrays(written))
	if cause, ok := errors.AsType[*url.Error](err); ok {
		return nil, cause.Err
	} else if err != nil {
		return nil, err
	}
	if target.Hostname() == "" {
		return nil, errors.New("no host")
	}
	target.Host = strings.ToLower(target.Host)
	if target.Path == "" {
		target.Path = "/"
	}
	return target, nil
}

// escapeStrays escapes what browsers accept in a link and servers do not: blanks,
// letters beyond ASCII, and a % that starts no escape.
func escapeStrays(address string) string {
	var out strings.Builder
	for i := range len(address) {
		c, stray := address[i], false
		if c == '%' {
			_, err := url.PathUnescape(address[i:min(i+3, len(address))])
			stray = err != nil
		}
		if stray || c == ' ' || c >= 0x80 {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}
