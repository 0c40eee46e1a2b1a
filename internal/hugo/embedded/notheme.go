package embedded

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gohugoio/hugo/config"
	"github.com/gohugoio/hugo/config/allconfig"
	"github.com/gohugoio/hugo/parser/metadecoders"

	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/build"
)

// UnknownText takes the place of a shortcode's tag in a site without its theme.
const UnknownText = "gatepostunknown"

// dropTheme sets the flags with which a site is read without its themes and
// modules, and without the output formats that they may define.
func dropTheme(cfg config.Provider) {
	cfg.Set("theme", []string{})
	cfg.Set("module.imports", []any{})
	for key, formats := range usualOutputs() {
		cfg.Set(key, formats)
	}
	cfg.Set("markup.goldmark.renderHooks.link.useEmbedded", "never")
	cfg.Set("markup.goldmark.renderHooks.image.useEmbedded", "never")
	cfg.Set("refLinksErrorLevel", "warning")
	cfg.Set("refLinksNotFoundURL", "")
}

func usualOutputs() map[string]any {
	settings := map[string]any{"outputs.page": []string{"html"}}
	for _, kind := range []string{"home", "section", "taxonomy", "term"} {
		settings["outputs."+kind] = []string{"html", "rss"}
	}
	return settings
}

// usePlainLayout replaces the site's own layouts, which may call on the theme,
// with one that prints a page's content.
func (b *Builder) usePlainLayout(configs *allconfig.Configs) {
	files := map[string][]byte{}
	for _, mount := range configs.Modules[0].Mounts() {
		target := filepath.ToSlash(mount.Target)
		if !strings.HasPrefix(target+"/", "layouts/") {
			continue
		}
		dir := mount.Source
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(b.spec.SiteDir(), dir)
		}
		for _, name := range b.spec.FilesIn([]string{b.spec.Rel(dir)}) {
			files[b.spec.Abs(name)] = nil
		}
		if target == "layouts" {
			files[filepath.Join(dir, "all.html")] = []byte("<!DOCTYPE html><body>{{ .Content }}")
		}
	}
	b.source.Replace(files)
}

var (
	shortcodeTag = regexp.MustCompile(`\{\{[<%]\s*/?\s*(\w[\w./-]*)(?:"(?:\\.|[^"\\])*"|` + "`[^`]*`|[^\"`]" +
		`)*?[>%]\}\}`)
	outputsKey = regexp.MustCompile(`(?im)^(\s*"?)outputs\b`)
)

func isUnknownShortcode(tag []byte) bool {
	return !slices.Contains([]string{"ref", "relref", "highlight"}, string(shortcodeTag.FindSubmatch(tag)[1]))
}

// HasUnknownShortcode reports whether a page calls a shortcode that a theme may define.
func HasUnknownShortcode(source []byte) bool {
	return slices.ContainsFunc(shortcodeTag.FindAll(source, -1), isUnknownShortcode)
}

// withoutThemeCalls returns a page that names no output format, and has only
// the inner text of unknown shortcodes. It keeps its lines.
func withoutThemeCalls(source []byte) []byte {
	bodyStart := page.New("", source).BodyStart()
	body := shortcodeTag.ReplaceAllFunc(source[bodyStart:], func(tag []byte) []byte {
		if !isUnknownShortcode(tag) {
			return tag
		}
		return append([]byte(UnknownText), bytes.Repeat([]byte("\n"), bytes.Count(tag, []byte("\n")))...)
	})
	return append(outputsKey.ReplaceAll(source[:bodyStart], []byte("${1}ignoredOutputs")), body...)
}

// ThemeMayPlacePages reports whether a site's configuration lets its themes and
// layouts fill any address: it mounts content from a module, takes over a
// theme's settings, or has a layout write the host's redirects.
func ThemeMayPlacePages(spec build.Spec) bool {
	return slices.ContainsFunc(spec.ConfigFiles(), func(name string) bool {
		settings, err := metadecoders.Default.UnmarshalToMap(spec.Read(name), metadecoders.FormatFromString(name))
		return err != nil || placesPages(settings, "")
	})
}

var placingSetting = regexp.MustCompile(`imports\.mounts\.target=/?content|=(?i:_?redir(?:ects?)?)$|` +
	`^(?:\.(?:permalinks|taxonomies|languages|markup|cascade)\b.*)?\._merge=(?:deep|shallow)`)

// placesPages looks through the setting at a dotted path.
func placesPages(setting any, at string) bool {
	switch setting := setting.(type) {
	case map[string]any:
		for key, value := range setting {
			if placesPages(value, at+"."+strings.ToLower(key)) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(setting, func(item any) bool { return placesPages(item, at) })
	case string:
		return placingSetting.MatchString(at + "=" + setting)
	}
	return false
}
