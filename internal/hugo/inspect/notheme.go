package inspect

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/embedded"
	"github.com/gatepost/gatepost/internal/hugo/output"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// linksWithoutTheme judges the links in the content of a site whose theme is
// absent. It returns failed, the answer so far, if that does not work either.
func (r *run) linksWithoutTheme(request wire.Request, failed wire.Response) wire.Response {
	if r.themeless == nil {
		spec := r.spec
		spec.StandIns, spec.NoTheme = true, true
		r.themeless = r.embeddedView(spec)
		r.themeless.isApart = true
	}
	response := r.themeless.answer(request)
	if r.themeless.live().Site().Stopped {
		failed.Failure = &wire.Failure{Kind: failed.Failure.Kind, Reason: failed.Failure.Reason +
			"; nor could it be read without the theme: " + r.themeless.summary(r.themeless.live().Site().Problems)}
		return failed
	}
	response.Incomplete = append(response.Incomplete,
		"only the links in the content were judged, without the theme, since "+failed.Failure.Reason)
	return response
}

// lacksTheme reports whether a theme or a module that the site imports is not on this machine.
func (v *view) lacksTheme() bool {
	live := v.builds[build.Live]
	return live != nil && slices.ContainsFunc(live.Site().Problems, func(p build.Problem) bool {
		_, isNeed := p.Need(v.spec)
		return isNeed && p.IsAboutTheme()
	})
}

// leaveToTheme makes a warning of a fault that the absent theme may mend.
func leaveToTheme(finding *checks.Finding) {
	finding.Severity, finding.Fix = checks.Warning, nil
	finding.Message += " (the absent theme may change that)"
	finding.Help = "to have the link judged, fetch the site's theme and modules"
}

// certainty tells which faults no theme can mend.
type certainty struct {
	*view
	site *build.Site
	// sections holds the sections in which the site has pages, by their name in
	// an address or in the content folder. It is empty if the theme may add to them.
	sections map[string]bool
	// templates is the text of the site's own templates, which were not run.
	templates []byte
}

func (v *view) certaintyOf(site *build.Site) *certainty {
	if v.certainty != nil && v.certainty.site == site {
		return v.certainty
	}
	c := &certainty{view: v, site: site, sections: map[string]bool{}}
	v.certainty = c
	if embedded.ThemeMayPlacePages(v.spec) {
		return c
	}
	for _, p := range site.Pages {
		for _, out := range build.OutputsOf([]*build.Page{p}) {
			if p.File != "" && p.Kind == "page" {
				c.sections[c.sectionOf(path.Dir(out.Address))] = true
				c.sections[c.sectionOf(sourceKey(site.InContent(p.File)))] = true
			}
		}
	}
	delete(c.sections, "")
	for _, name := range v.spec.FilesIn(site.TemplateDirs) {
		if path.Ext(name) == ".html" {
			c.templates = append(c.templates, v.spec.Read(name)...)
		}
	}
	return c
}

// sectionOf returns the first folder of a path after any language, or "" if nothing lies below that.
func (c *certainty) sectionOf(location string) string {
	parts := strings.Split(strings.ToLower(strings.Trim(location, "/")), "/")
	if slices.Contains(c.site.Languages, parts[0]) {
		parts = parts[1:]
	}
	if len(parts) < 2 {
		return ""
	}
	return parts[0]
}

// isCertain reports whether a link fails with any theme.
func (c *certainty) isCertain(f fault, url string, t *tracer) bool {
	written := url[:strings.IndexAny(url+"#", "?#")]
	switch {
	case len(c.sections) == 0 || f.flaw == aboveBase || strings.Contains(url, "{"):
		return false
	case f.flaw == noAnchor:
		return c.lacksAnchor(f) && !c.siblingHasAnchor(f, t.judge.builder)
	case f.flaw == notYet:
		return true
	}
	location := f.target.Location()
	isPage := path.Ext(location) == "" || output.IsHTML(location) || page.IsMarkdown(location)
	if !isPage || !c.sections[c.sectionOf(location)] || strings.Contains(location, "/"+c.site.PagerPath+"/") {
		return false
	}
	// A link hook may take the link for the name of a page's file.
	advisor := t.advisor
	advisor.index()
	name := strings.TrimLeft(sourceKey(written), "./")
	for key := range advisor.bySource {
		if strings.HasSuffix(key, "/"+name) || strings.Contains(key, "/"+name+".") {
			return false
		}
	}
	return advisor.sourceNamed(f, written) == nil && !isFormat(location)
}

// isFormat reports whether a file is named as another output format of its folder's page would be.
func isFormat(location string) bool {
	return path.Base(location) == "index.md" || strings.Contains(path.Base(location), "print.")
}

// layoutID matches the anchors that layouts commonly have.
var layoutID = regexp.MustCompile(`(?i)^(?:(?:main|page|post|site)[-_]?)?(?:comments?|content|main|body|header|` +
	`footer|nav|menu|search|sidebar|title|toc|tableofcontents|disqus_thread|subscribe|newsletter|feedback)?$`)

// lacksAnchor reports whether all of a target's anchors come from its headings, which are known.
func (c *certainty) lacksAnchor(f fault) bool {
	makers, fragment := c.site.OutputsAt(f.address), f.target.Fragment
	if len(makers) != 1 || makers[0].Alias || makers[0].Page.Kind != "page" || makers[0].Page.Params["layout"] != nil ||
		layoutID.MatchString(fragment) || strings.Contains(fragment, embedded.UnknownText) ||
		bytes.Contains(c.templates, []byte(`"`+fragment+`"`)) {
		return false
	}
	source := c.spec.Read(makers[0].Page.File)
	// A layout may make a heading of the title, or of another value in the front matter.
	return len(bytes.TrimSpace(source[len(frontMatter(source)):])) > 0 && !embedded.HasUnknownShortcode(source) &&
		!strings.Contains(letters(string(frontMatter(source))), letters(fragment))
}

// siblingHasAnchor reports whether a page beside the target has the anchor. A layout may join them in one.
func (c *certainty) siblingHasAnchor(f fault, builder build.Builder) bool {
	folder := path.Dir(c.site.OutputsAt(f.address)[0].Page.File)
	siblings := build.OutputsOf(slices.DeleteFunc(slices.Clone(c.site.Pages), func(p *build.Page) bool {
		return !isIn([]string{folder}, p.File)
	}))
	builder.Render(siblings)
	return slices.ContainsFunc(siblings, func(out *build.Output) bool {
		document := c.site.Index.Document(out.Address)
		return document != nil && document.HasID(f.target.Fragment)
	})
}

var notLetter = regexp.MustCompile(`[^\pL\pN\n]+`)

func letters(text string) string { return notLetter.ReplaceAllString(strings.ToLower(text), "") }

// isCertainRef reports whether the ref that a finding is about fails with any theme.
func (c *certainty) isCertainRef(finding checks.Finding) bool {
	match := refTarget.FindStringSubmatch(finding.Message)
	if match == nil {
		return false
	}
	target := match[1]
	if !strings.HasPrefix(target, "/") && !c.sections[c.sectionOf(target)] {
		target = path.Join(path.Dir(c.site.InContent(finding.File)), target)
	}
	return c.sections[c.sectionOf(target)]
}
