package inspect

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/output"
)

// noPagesFindings reports a site that Hugo builds without an error, and without its pages.
func (v *view) noPagesFindings() []checks.Finding {
	live := v.live().Site()
	report := func(file, cause, help string) []checks.Finding {
		return []checks.Finding{{
			Key:  "no pages",
			File: file, Message: "the site publishes no pages: " + cause, Help: help,
		}}
	}
	if slices.ContainsFunc(live.Problems, build.Problem.IsHomeBundle) && live.CountFiles() > 1 {
		files := live.ContentFiles(v.spec)
		home := slices.IndexFunc(files, func(name string) bool {
			return strings.HasPrefix(live.InContent(name), "/index.")
		})
		if home >= 0 {
			return report(files[home], "this file turns all other content into resources of the home page",
				"rename it to _"+path.Base(files[home])+"; if that is meant, add "+
					"warning-home-page-is-leaf-bundle to ignoreLogs")
		}
	}
	isRead := func(p *build.Page) bool { return p.File != "" && p.Kind != "" }
	if !slices.ContainsFunc(live.Pages, isRead) && len(live.Omitted) == 0 {
		usual := path.Join(v.spec.Dir, "content")
		switch {
		case live.MissingContent != "":
			return report(v.configFile(), fmt.Sprintf("contentDir names %q, which does not exist", live.MissingContent),
				"correct contentDir")
		case len(v.spec.PagesIn(usual)) > 0:
			return report(v.configFile(), "Hugo reads none of the files in "+usual,
				"correct contentDir, ignoreFiles or module.mounts")
		}
	}
	if !v.publishesAnything() {
		return report(v.configFile(), "no layout renders any of them", "set a theme, or add layouts")
	}
	return nil
}

// publishesAnything reports whether the site has a file beyond the feeds and
// the sitemap that Hugo makes by itself.
func (v *view) publishesAnything() bool {
	live := v.live().Site()
	isRendered := func(out *build.Output) bool {
		return out.Layout != "" && path.Base(out.Address) != "404.html" &&
			(v.spec.AfterEdit || live.Index.Wrote(out.Address))
	}
	if v.isEmbedded && slices.ContainsFunc(build.OutputsOf(live.Pages), isRendered) {
		return true
	}
	if !v.isEmbedded && slices.ContainsFunc(live.Index.Pages(), func(address string) bool {
		return live.Index.Document(address).Refresh == "" && path.Base(address) != "404.html"
	}) {
		return true
	}
	return live.CountFiles() == 0 && slices.ContainsFunc(live.Index.Static(), output.IsHTML)
}
