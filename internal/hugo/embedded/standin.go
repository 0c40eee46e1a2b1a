package embedded

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/afero"
	"github.com/spf13/afero/mem"

	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/layout"
)

// Since `or` gives its first argument that is not empty, these ignore the
// options and the resource that the replaced function was called with.
const (
	emptyStyle  = `${1}or (resources.FromString "gatepost-unbuilt.css" "a{}")`
	emptyScript = `${1}or (resources.FromString "gatepost-unbuilt.js" "0")`
	// beforeCall is what precedes a function's name, and site the ways to name the site.
	beforeCall = `([\s|({-])`
	site       = `(?:\$\w*)?(?:\.\w+)*?\.Site|\bsite`
)

// standIn replaces text in a template's actions, and keeps its lines.
type standIn struct {
	pattern     *regexp.Regexp
	replacement string
}

// standIns let a site be rendered for its links where it cannot be built as it
// is. Style sheets and scripts are left unbuilt, and what Hugo has removed
// gives way to what took its place.
var standIns = []standIn{
	{regexp.MustCompile(beforeCall +
		`(?:css\.(?:Sass|PostCSS|TailwindCSS|Build)|resources\.(?:ToCSS|PostCSS)|toCSS|postCSS)\b`), emptyStyle},
	{regexp.MustCompile(beforeCall + `(?:js\.(?:Build|Babel)|resources\.Babel|babel)\b`), emptyScript},
	{regexp.MustCompile(beforeCall + `(?:data\.)?[gG]et(?:JSON|CSV)\b`), `${1}and dict`},
	{regexp.MustCompile(`(?:` + site + `)\.IsServer\b`), `hugo.IsServer`},
	{regexp.MustCompile(`(?:` + site + `)\.IsMultiLingual\b`), `hugo.IsMultilingual`},
	{regexp.MustCompile(`(` + site + `)\.(Authors?|Social)\b`), `${1}.Params.${2}`},
	{regexp.MustCompile(`(` + site + `)\.GoogleAnalytics\b`), `${1}.Config.Services.GoogleAnalytics.ID`},
	{regexp.MustCompile(`(` + site + `)\.DisqusShortname\b`), `${1}.Config.Services.Disqus.Shortname`},
	{regexp.MustCompile(`(` + site + `)\.LastChange\b`), `${1}.Lastmod`},
	{regexp.MustCompile(beforeCall + `(?:` + site + `|\$)?\.RSSLink\b`), `${1}""`},
	{regexp.MustCompile(beforeCall + `\$?\.Hugo\b`), `${1}hugo`},
	{regexp.MustCompile(`\b(partial(?:Cached)?\s+(?:\(printf\s+)?")partials/`), `${1}`},
	{regexp.MustCompile(`template "_internal/(?:google_analytics_async|google_news|shortcodes/\w+)\.html"`), `and ""`},
}

var action = regexp.MustCompile(`(?s)\{\{.*?\}\}`)

// removedCache matches the name of a cache that Hugo has removed, in a configuration file.
var removedCache = regexp.MustCompile(`(?im)(^\s*|caches\.)(getjson|getcsv)\b`)

// configStandIns returns a site's configuration files with the removed caches
// renamed to ones whose settings gatepost replaces anyway.
func configStandIns(spec build.Spec) map[string][]byte {
	files := map[string][]byte{}
	rename := strings.NewReplacer("getjson", "modulequeries", "getcsv", "modulegitinfo")
	for _, name := range spec.ConfigFiles() {
		if content := spec.Read(name); removedCache.Match(content) {
			files[spec.Abs(name)] = removedCache.ReplaceAllFunc(content, func(key []byte) []byte {
				return []byte(rename.Replace(strings.ToLower(string(key))))
			})
		}
	}
	return files
}

// standInFS gives Hugo a site's templates with the stand-ins in them.
type standInFS struct {
	*pageLimiter
	spec         build.Spec
	site         *build.Site
	templateDirs []string
	// allowsRepeatedKeys says that the site's own Hugo takes the last of two like keys.
	allowsRepeatedKeys bool
}

func withStandIns(files *pageLimiter, spec build.Spec, site *build.Site) afero.Fs {
	if !spec.StandIns {
		return files
	}
	var dirs []string
	for _, dir := range site.TemplateDirs {
		dirs = append(dirs, spec.Abs(dir)+separator)
	}
	pin, _ := layout.PinnedVersion(spec.Project(), spec.Dir)
	return &standInFS{files, spec, site, dirs, pin.IsBefore(layout.StrictYAML)}
}

func (s *standInFS) Open(name string) (afero.File, error) {
	file, err := s.pageLimiter.Open(name)
	isTemplate := slices.ContainsFunc(s.templateDirs, func(dir string) bool { return strings.HasPrefix(name, dir) })
	// A content folder may also be mounted as data.
	isTemplate = isTemplate && (!page.IsContent(name) || !s.site.IsContent(s.spec.Rel(name)))
	isPage := (s.allowsRepeatedKeys || s.spec.NoTheme) && page.IsContent(name)
	if err != nil || filepath.Ext(name) == "" || !isTemplate && !isPage {
		return file, err
	}
	if info, err := file.Stat(); err != nil || info.IsDir() {
		return file, nil //nolint:nilerr // Hugo meets the same error.
	}
	defer file.Close()
	text, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	if isTemplate {
		text = rewrite(s.spec, s.spec.Rel(name), text)
	}
	if !isTemplate && s.allowsRepeatedKeys {
		text = withoutRepeatedKeys(text)
	}
	if !isTemplate && s.spec.NoTheme {
		text = withoutThemeCalls(text)
	}
	replaced := mem.NewFileHandle(mem.CreateFile(name))
	_, _ = replaced.Write(text) // Memory does not fail.
	_, err = replaced.Seek(0, io.SeekStart)
	return replaced, err
}

var yamlKey = regexp.MustCompile(`(?m)^\w+:`)

// withoutRepeatedKeys renames each key of a page's YAML front matter that is set again further down.
func withoutRepeatedKeys(source []byte) []byte {
	seen := map[string]bool{}
	for _, at := range slices.Backward(yamlKey.FindAllIndex(source[:page.New("", source).BodyStart()], -1)) {
		key := string(source[at[0]:at[1]])
		if seen[key] {
			source = slices.Concat(source[:at[0]], fmt.Appendf(nil, "repeated%d", at[0]), source[at[0]:])
		}
		seen[key] = true
	}
	return source
}

// rewrite returns a template with the stand-ins in it. It keeps the number of its actions and their lines.
func rewrite(spec build.Spec, name string, text []byte) []byte {
	index := -1
	return action.ReplaceAllFunc(text, func(action []byte) []byte {
		index++
		if slices.ContainsFunc(spec.LeftOut, func(a build.Action) bool { return a.File == name && a.Index == index }) {
			return withoutPipeline(action)
		}
		for _, s := range standIns {
			action = s.pattern.ReplaceAll(action, []byte(s.replacement))
		}
		return action
	})
}

// pipeline splits an action into its keywords and variables, what it computes, and its end.
var pipeline = regexp.MustCompile(`(?s)^(\{\{-?\s*(?:(?:else\s+)?(?:if|with|range|return)\b\s*)?` +
	`(?:\$\w*(?:\s*,\s*\$\w+)?\s*:?=)?)(.*?)(\s-\}\}|\}\})$`)

// withoutPipeline makes an action compute an empty map, which is false, has no
// elements, and gives nothing for any field.
func withoutPipeline(action []byte) []byte {
	parts := pipeline.FindSubmatch(action)
	lines := bytes.Repeat([]byte("\n"), bytes.Count(parts[2], []byte("\n")))
	return slices.Concat(parts[1], []byte(" dict"), lines, parts[3])
}

// ActionAt returns the action at a place that Hugo names in a template with
// stand-ins. Without a column, it is the one on that line which has word.
func ActionAt(spec build.Spec, place build.Place, word string) (build.Action, bool) {
	text := rewrite(spec, place.File, spec.Read(place.File))
	template := page.New(place.File, text)
	if place.Line < 1 || place.Line > template.LineAt(len(text)) {
		return build.Action{}, false
	}
	line := template.Line(place.Line)
	for index, span := range action.FindAllIndex(text, -1) {
		isAtColumn := word == "" && span[1] > line.Start+place.Column
		hasWord := word != "" && span[1] > line.Start && bytes.Contains(text[span[0]:span[1]], []byte(word))
		if span[0] < line.End && (isAtColumn || hasWord) {
			return build.Action{File: place.File, Index: index, Line: place.Line}, true
		}
	}
	return build.Action{}, false
}
