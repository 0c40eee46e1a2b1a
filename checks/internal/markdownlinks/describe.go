package markdownlinks

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/generator"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/lazy"
	"github.com/gatepost/gatepost/internal/base/suggest"
)

func (c *checker) describe(f fault) checks.Finding {
	finding := checks.Finding{File: f.doc.Name, Line: f.link.Pos.Line, Column: f.link.Pos.Column, Key: f.link.URL}
	finding.New = c.hasUnknownPast(f.file)
	what, reason := "link", cmp.Or(f.reason, f.file+" does not exist")
	if f.link.Kind == page.Image {
		what = "image"
	}
	if f.anchor != "" {
		reason, finding.Help = c.describeAnchor(f)
	} else if now, certain := c.newName(f); now != "" {
		written := c.linkTo(f, now)
		finding.Help = fmt.Sprintf("did you mean %s?", written)
		if certain {
			finding.Help, finding.Fix = "write "+written, c.fix(f, written)
		}
		if c.moves().from[now] == f.file {
			reason = f.file + " was renamed to " + now
		}
	} else if c.wasRemoved(f.file) {
		reason, finding.Help = f.file+" was deleted", "bring it back, or change the link"
	}
	finding.Message = fmt.Sprintf("the %s %.200q leads nowhere: %s", what, f.link.URL, reason)
	finding.Help = cmp.Or(finding.Help,
		"correct it, or if a build supplies the target, list that under the check's ignore")
	if f.state == doubtful {
		finding.Severity = checks.Warning
	}
	return finding
}

func (c *checker) describeAnchor(f fault) (reason, help string) {
	reason = fmt.Sprintf("%s has no heading or id #%.80s", f.file, f.anchor)
	to, err := c.load(f.file)
	if err != nil {
		return reason, ""
	}
	headings := c.anchorsOf(to, f.doc.site).headings
	nearest, likely := suggest.Likely(f.anchor,
		slices.Concat(headings[:min(len(headings), 500)], to.outline.IDs[:min(len(to.outline.IDs), 500)]))
	if before := c.before(); before != nil { // A heading that was reworded keeps its place.
		if old, err := before.load(f.file); err == nil {
			earlier := before.anchorsOf(old, f.doc.site).headings
			if i := slices.Index(earlier, f.anchor); i >= 0 && len(earlier) == len(headings) {
				nearest, likely = headings[i], true
			}
		}
	}
	if likely {
		return reason, fmt.Sprintf("did you mean #%s?", nearest)
	}
	return reason, "name one of its headings"
}

// newName returns the file that a link was probably meant for. That is certain
// if the link led to it before one of the two moved, or differs only in letter case.
func (c *checker) newName(f fault) (name string, certain bool) {
	if now := c.moves().to[f.file]; now != "" {
		return now, true
	}
	if old, existed := c.earlier(f); existed && old.state == found && old.file != "" {
		if now := cmp.Or(c.moves().to[old.file], old.file); c.exists(now) {
			return now, true
		}
	}
	if f.reason != "" || f.file == "" {
		return "", false
	}
	name, certain = ".", true
	for part := range strings.SplitSeq(f.file, "/") {
		if entries := generator.Entries(c.tree, name); entries[part] == nil {
			names := slices.Sorted(maps.Keys(entries))
			nearest, likely := suggest.Likely(part, names[:min(len(names), 1000)])
			if !likely {
				return "", false
			}
			part, certain = nearest, certain && strings.EqualFold(part, nearest)
		}
		name = path.Join(name, part)
	}
	return name, certain
}

// linkTag matches what stands around the path in Jekyll's {% link PATH %}.
var linkTag = lazy.Regexp(`^((?:\{\{[^{}]*\}\})*/?\{%-?\s*link\s+/?)[^\s{}]+(\s*-?%\})(?:$|[#?])`)

// linkTo writes the path to a file in the style of a link.
func (*checker) linkTo(f fault, name string) string {
	if tag := linkTag.Get().FindStringSubmatch(f.link.URL); tag != nil {
		rest, _ := generator.Within(f.doc.site.Pages, name)
		return tag[1] + rest + tag[2]
	}
	relative, _ := filepath.Rel(path.Dir(f.doc.Name), name) // Both are relative to the project.
	written := filepath.ToSlash(relative)
	if rest, inSite := generator.Within(f.doc.site.Pages, name); strings.HasPrefix(f.link.URL, "/") && inSite {
		written = "/" + rest
	} else if strings.HasPrefix(f.link.URL, "./") && !strings.HasPrefix(written, "../") ||
		strings.Contains(written, ":") {
		written = "./" + written
	}
	return strings.NewReplacer("%", "%25", " ", "%20", "(", "%28", ")", "%29", "#", "%23", "?", "%3F", `"`, "%22",
		"'", "%27", "<", "%3C", ">", "%3E", "&", "%26", "|", "%7C").Replace(written)
}

// fix replaces a link's path, if it is written plainly and the result leads somewhere.
func (c *checker) fix(f fault, written string) *checks.Fix {
	old := f.link.URL[:strings.IndexAny(f.link.URL+"#", "#?")]
	mended := f.link
	mended.URL = written + f.link.URL[len(old):]
	start := f.link.Pos.Offset
	// MkDocs turns a path into an address only in Markdown's own links.
	rewritten := f.doc.site.Kind == generator.GitHub || f.link.Kind != page.HTML && (address{path: old}).namesFile()
	rewritten = rewritten && !strings.Contains(old, "{") || linkTag.Get().MatchString(old)
	if t := c.follow(f.doc, mended); t.state != found && t.anchor == "" || !rewritten ||
		!strings.HasPrefix(f.doc.Text(page.Span{Start: start, End: f.link.End}), old) {
		return nil
	}
	return &checks.Fix{Text: "link to " + written,
		Edits: []checks.Edit{c.tree.Edit(f.doc.Name, start, start+len(old), written)}}
}
