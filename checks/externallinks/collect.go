package externallinks

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/checks/site"
)

// collect returns the external links of the pass's files. If none of them
// belongs to a site, they are read as written and Hugo is not started.
func collect(ctx context.Context, pass *checks.Pass) (links []site.Link, err error) {
	dir, found := site.Detect(pass.Root, site.ConfigOf(pass.Env))
	if found && slices.ContainsFunc(pass.Files, site.ReadFolders(pass.Root, dir).Holds) {
		loaded, err := site.Load(ctx, pass)
		if err != nil {
			return nil, err
		}
		return loaded.ExternalLinks(ctx, pass)
	}
	pass.Examined()
	for _, name := range pass.Files {
		if !page.IsContent(name) {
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
				links = append(links, site.Link{URL: link.URL, File: name, Line: link.Pos.Line, Column: link.Pos.Column})
			}
		}
	}
	return links, nil
}

func isExternal(address string) bool {
	address = strings.ToLower(strings.TrimSpace(address))
	return strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "//")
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
