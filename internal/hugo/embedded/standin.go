package embedded

import (
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/afero"
	"github.com/spf13/afero/mem"

	"github.com/gatepost/gatepost/internal/hugo/build"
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
	{regexp.MustCompile(`template "_internal/google_(?:analytics_async|news)\.html"`), `and ""`},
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
	templateDirs []string
}

func withStandIns(files *pageLimiter, spec build.Spec, site *build.Site) afero.Fs {
	if !spec.StandIns {
		return files
	}
	var dirs []string
	for _, dir := range site.TemplateDirs {
		dirs = append(dirs, spec.Abs(dir)+separator)
	}
	return &standInFS{files, dirs}
}

func (s *standInFS) Open(name string) (afero.File, error) {
	file, err := s.pageLimiter.Open(name)
	inDir := func(dir string) bool { return strings.HasPrefix(name, dir) }
	if err != nil || filepath.Ext(name) == "" || !slices.ContainsFunc(s.templateDirs, inDir) {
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
	replaced := mem.NewFileHandle(mem.CreateFile(name))
	_, _ = replaced.Write(action.ReplaceAllFunc(text, func(action []byte) []byte { // Memory does not fail.
		for _, s := range standIns {
			action = s.pattern.ReplaceAll(action, []byte(s.replacement))
		}
		return action
	}))
	_, err = replaced.Seek(0, io.SeekStart)
	return replaced, err
}
