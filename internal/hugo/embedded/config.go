package embedded

import (
	"cmp"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/gohugoio/hugo/common/hmaps"
	"github.com/gohugoio/hugo/common/hugo"
	"github.com/gohugoio/hugo/config"
	"github.com/gohugoio/hugo/config/allconfig"
	"github.com/gohugoio/hugo/config/security"

	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/layout"
	"github.com/gatepost/gatepost/internal/hugo/output"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// publishDir is where Hugo believes that it publishes, within the site's folder.
const publishDir = ".gatepost-public"

// flags returns the settings that take the place of the site's own.
func flags(spec build.Spec) config.Provider {
	cfg := config.New()
	cfg.Set("workingDir", spec.SiteDir())
	cfg.Set("environment", spec.HugoEnvironment())
	cfg.Set("publishDir", publishDir)
	cfg.Set("cacheDir", spec.HugoCacheDir())
	cfg.Set("noBuildLock", true)
	cfg.Set("internal", hmaps.Params{"watch": spec.Watch})
	for _, cache := range []string{"modules", "modulequeries", "modulegitinfo"} {
		cfg.Set("caches."+cache+".dir", ":cacheDir/modules")
	}
	cfg.Set("caches.images", map[string]any{"dir": ":resourceDir/_gen", "maxAge": -1})
	if spec.Kind == build.Preview {
		cfg.Set("buildDrafts", true)
		cfg.Set("buildFuture", true)
		cfg.Set("buildExpired", true)
	}
	if spec.NoTheme {
		dropTheme(cfg)
	}
	if !spec.Trusted {
		cfg.Set("security.exec.allow", "none")
	}
	if spec.Offline {
		cfg.Set("module.proxy", "off")
	}
	return cfg
}

// overrides gives out a new copy of each setting. Hugo applies flags before
// and after it reads the site's files, and merges those files into the very
// maps that it was given, so a site could otherwise rewrite the flags.
type overrides struct {
	config.Provider
	fresh func() config.Provider
}

func (o overrides) Get(key string) any { return o.fresh().Get(key) }

// loadConfig loads the configuration with further flags.
func (b *Builder) loadConfig(more map[string]any) (configs *allconfig.Configs, err error) {
	fresh := func() config.Provider {
		cfg := flags(b.spec)
		if b.site.Deploy.BuildDrafts {
			cfg.Set("buildDrafts", true)
		}
		if b.site.Deploy.BuildFuture {
			cfg.Set("buildFuture", true)
		}
		for key, value := range more {
			cfg.Set(key, value)
		}
		return cfg
	}
	err = b.spec.SpareGoMod(func(searchPath string) error {
		defer os.Setenv("PATH", os.Getenv("PATH"))
		if err := os.Setenv("PATH", searchPath); err != nil {
			return err
		}
		configs, err = allconfig.LoadConfig(allconfig.ConfigSourceDescriptor{
			Fs:     b.source,
			Logger: b.logger,
			Flags:  overrides{fresh(), fresh},
			// Hugo settles these two before it applies the flags again.
			Environ: append(os.Environ(), "HUGO_WORKINGDIR="+b.spec.SiteDir(),
				"HUGO_CACHEDIR="+b.spec.HugoCacheDir()),
			ConfigDir:    "config",
			Environment:  b.spec.HugoEnvironment(),
			SkipNpmCheck: true,
		})
		return err
	})
	return configs, err
}

// configure loads the configuration. If only its themes and modules fail, it
// still learns the site's own settings, which the front matter checks need.
func (b *Builder) configure() (*allconfig.Configs, error) {
	configs, err := b.loadConfig(nil)
	if err != nil && path.Base(b.spec.Dir) == "exampleSite" {
		for _, settings := range exampleSettings(b.spec) {
			if example, exampleErr := b.loadConfig(settings); exampleErr == nil {
				configs, err, b.site.ExampleSettings = example, nil, settings
				break
			}
		}
	}
	if err == nil {
		b.describe(configs)
		b.restrain(configs)
		b.site.CheckThemes()
		if b.spec.NoTheme {
			b.usePlainLayout(configs)
		}
		if configs.Base.EnableGitInfo {
			b.noteFiles(".git/logs/HEAD")
		}
		return configs, nil
	}
	settings := usualOutputs()
	if !strings.Contains(err.Error(), "unknown output format") {
		settings["theme"], settings["module.imports"] = []string{}, []any{}
	}
	if configs, err := b.loadConfig(settings); err == nil {
		b.describe(configs)
		if b.site.CheckThemes(); b.site.Stopped {
			return configs, nil // The theme whose folder is empty may define the format.
		}
	}
	return nil, err
}

// exampleSettings returns the ways in which a theme's example site may find the
// theme around it. The second serves a checkout that is not named after the theme.
func exampleSettings(spec build.Spec) []map[string]any {
	ways := []map[string]any{{"themesDir": "../.."}}
	if theme := filepath.Dir(spec.SiteDir()); spec.Has(spec.Rel(filepath.Join(theme, "theme.toml"))) {
		ways = append(ways, map[string]any{"themesDir": "../..", "theme": filepath.Base(theme)})
	}
	return ways
}

// restrain switches off what would write to the project, what is not allowed,
// and work that cannot change a finding.
func (b *Builder) restrain(configs *allconfig.Configs) {
	none := security.MustNewWhitelist("none")
	if b.spec.Offline {
		http.DefaultTransport = offline{} // Unlike a policy, this leaves Hugo its cache.
	}
	all := []*allconfig.Config{configs.Base}
	for _, conf := range configs.LanguageConfigMap {
		all = append(all, conf)
	}
	pin, _ := layout.PinnedVersion(b.spec.Project(), b.spec.Dir)
	for _, conf := range all {
		conf.Build.BuildStats.Enable = false
		conf.Build.NoJSConfigInAssets = true
		conf.Minify.MinifyOutput = (conf.Minify.MinifyOutput || b.site.Deploy.Minify) && !b.spec.AfterEdit
		conf.PrintUnusedTemplates = false
		if !b.spec.KeepHTML {
			conf.Markup.Highlight.Style, conf.Markup.Highlight.NoClasses = plainStyle, false
		}
		conf.Segments.Config.SegmentFilter = b.selector
		b.useDefaultsOfPin(&conf.Security, pin)
		if !b.spec.Trusted {
			conf.Security.HTTP.URLs = none
			conf.Security.Exec.Allow = none
			if conf.EnableGitInfo {
				conf.EnableGitInfo = false
				b.site.Refused = "the site was built without enableGitInfo, which starts git; run `gatepost " +
					"trust` to allow it"
			}
		}
	}
}

// useDefaultsOfPin gives a site the security policy of the release that it pins, where it has
// not set its own. With stand-ins, every site may have pages written as HTML.
func (b *Builder) useDefaultsOfPin(policy *security.Config, pin layout.Pin) {
	usual := security.DefaultConfig
	if b.spec.StandIns ||
		pin.IsBefore(layout.NoHTMLPages) && policy.AllowContent.String() == usual.AllowContent.String() {
		policy.AllowContent = security.MustNewWhitelist(".*")
	}
	if pin.IsBefore(layout.NoTailwind) && policy.Exec.Allow.String() == usual.Exec.Allow.String() {
		policy.Exec.Allow = security.MustNewWhitelist("^((dart-)?sass(-embedded)?|go|git|node|postcss|tailwindcss)$")
	}
}

// offline is a transport that sends nothing.
type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) { return nil, build.ErrOffline }

// describe fills in what the configuration says about the site.
func (b *Builder) describe(configs *allconfig.Configs) {
	site, conf := b.site, configs.Base
	main := cmp.Or(configs.LanguageConfigMap[conf.DefaultContentLanguage], conf)
	site.Configured, site.DisableAliases = true, conf.DisableAliases
	site.PagerPath = main.Pagination.Path
	site.Settings = wire.Settings{
		Version:     site.Version,
		TimeZone:    main.TimeZone,
		BuildDrafts: conf.BuildDrafts, BuildFuture: conf.BuildFuture, BuildExpired: conf.BuildExpired,
		DateKeys: wire.DateKeys{
			Date: main.Frontmatter.Date, PublishDate: main.Frontmatter.PublishDate,
			Lastmod: main.Frontmatter.Lastmod, ExpiryDate: main.Frontmatter.ExpiryDate,
		},
	}
	if _, err := b.source.Stat(filepath.Join(b.spec.SiteDir(), main.ContentDir)); err != nil &&
		main.ContentDir != "content" {
		site.MissingContent = main.ContentDir
	}
	site.Index.Hosts = []output.Host{output.NewHost(main.BaseURL, "")}
	for _, language := range configs.Languages {
		site.Languages = append(site.Languages, language.Lang)
	}
	if configs.IsMultihost {
		site.Index.Hosts = nil
		for _, language := range configs.Languages {
			host := output.NewHost(configs.LanguageConfigMap[language.Lang].BaseURL, "/"+language.Lang)
			site.Index.Hosts = append(site.Index.Hosts, host)
		}
	}
	site.FindEmptyMounts(b.spec, declaredMounts(configs))
	for _, module := range configs.Modules {
		if module.Owner() != nil {
			site.ThemeDirs = append(site.ThemeDirs, module.Dir())
			if module.Owner().Owner() == nil {
				site.OwnThemeDirs = append(site.OwnThemeDirs, module.Dir())
			}
			for _, name := range module.ConfigFilenames() {
				site.Mount(b.spec.Rel(name), "")
			}
		}
		for _, mount := range module.Mounts() {
			source := mount.Source
			if !filepath.IsAbs(source) {
				source = filepath.Join(module.Dir(), source)
			}
			site.Mount(b.spec.Rel(source), mount.Target)
		}
	}
}

// declaredMounts returns the targets of the site's own mounts by their source,
// also of those that Hugo drops because the source does not exist.
func declaredMounts(configs *allconfig.Configs) map[string]string {
	targets := map[string]string{}
	for _, mount := range configs.Base.Module.Mounts {
		targets[filepath.ToSlash(mount.Source)] = filepath.ToSlash(mount.Target)
	}
	return targets
}

// Version returns the version of the embedded Hugo.
func Version() string { return strings.TrimSuffix(hugo.CurrentVersion.String(), "-DEV") }
