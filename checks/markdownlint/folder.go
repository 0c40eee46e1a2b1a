package markdownlint

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/spf13/cast"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/fspath"
)

// folder is the configuration in force in one folder.
type folder struct {
	// config is nil if the project has none, and gatepost's defaults apply.
	config   config
	settings []setting
	// merged is the sum of the config keys of markdownlint-cli2's files.
	merged    config
	ignored   globs
	overrides []override
	noInline  bool
	// program is a configuration file that was passed over.
	program string
}

type folderKey struct{ dir, chosen string }

func loadFolder(pass *checks.Pass, dir string) (*folder, error) {
	options := checks.OptionsOf[Options](pass)
	f, err := checks.Shared(pass.Tree, folderKey{dir, options.Config}, func() (*folder, error) {
		f, r := folder{}, reader{tree: pass.Tree, dir: dir}
		if parent := path.Dir(dir); parent != dir {
			above, err := loadFolder(pass, parent)
			if err != nil {
				return nil, err
			}
			f = *above
		} else if options.Config != "" {
			r.chosen = options.configName()
		}
		if err := r.apply(&f); err != nil {
			return nil, err
		}
		f.settings = f.config.settings(f.config == nil)
		return &f, nil
	})
	if err == nil && f.program != "" {
		pass.Incomplete(f.program +
			" is a program, which gatepost never runs; put its rules in .markdownlint.jsonc beside it")
	}
	return f, err
}

// reader reads the configuration files of one folder.
type reader struct {
	tree *checks.Tree
	dir  string
	// chosen is the file that the check's options name.
	chosen string
}

// apply follows markdownlint-cli2: a .markdownlint file replaces what is above
// it, and the config keys of .markdownlint-cli2 files add up.
func (r reader) apply(f *folder) error {
	optionsName := r.first(".markdownlint-cli2.jsonc", ".markdownlint-cli2.yaml", ".markdownlint-cli2.yml")
	rulesName := r.first(".markdownlint.jsonc", ".markdownlint.json", ".markdownlint.yaml", ".markdownlint.yml",
		".markdownlintrc")
	if strings.Contains(path.Base(r.chosen), "markdownlint-cli2") {
		optionsName, rulesName = r.chosen, ""
	} else if r.chosen != "" {
		rulesName = r.chosen
	}
	if optionsName != "" {
		if err := r.applyOptions(f, optionsName); err != nil {
			return err
		}
	}
	if rulesName != "" {
		f.overrides = nil
		own, err := r.read(rulesName)
		if err == nil {
			f.config, err = r.extend(own, rulesName, 0)
		}
		if err != nil {
			return err
		}
	}
	if optionsName+rulesName != "" {
		f.program = ""
	} else if name := r.first(
		".markdownlint-cli2.cjs", ".markdownlint-cli2.mjs", ".markdownlint.cjs", ".markdownlint.mjs",
	); name != "" {
		f.program = name
	}
	ignoreFile, _ := r.tree.ReadSetting(path.Join(r.dir, ".markdownlintignore")) // Without it, nothing is ignored.
	f.ignored = f.ignored.with(r.dir, ignoreGlobs(string(ignoreFile)))
	return nil
}

// first returns the first of the files that the folder has.
func (r reader) first(names ...string) string {
	for _, name := range names {
		if _, err := r.tree.ReadSetting(path.Join(r.dir, name)); !errors.Is(err, fs.ErrNotExist) {
			return path.Join(r.dir, name)
		}
	}
	return ""
}

func (r reader) read(name string) (config, error) {
	if strings.HasSuffix(name, "js") {
		return nil, fmt.Errorf("%s is a program, which gatepost never runs; write it as JSON or YAML", name)
	}
	content, err := r.tree.ReadSetting(name)
	if err != nil {
		return nil, err
	}
	parsed, err := parseConfig(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return parsed, nil
}

func (r reader) applyOptions(f *folder, name string) error {
	options, err := r.read(name)
	if err != nil {
		return err
	}
	if e, set := options.find("config"); set || f.config == nil {
		own, err := r.extend(e.nested, name, 0)
		if err != nil {
			return err
		}
		f.merged = f.merged.with(own)
		f.config = f.merged
	}
	if e, set := options.find("noInlineConfig"); set {
		f.noInline = truthy(e.value)
	}
	listed, _ := options.find("globs")
	f.ignored = f.ignored.with(r.dir, negatedGlobs(cast.ToStringSlice(listed.value)))
	ignores, _ := options.find("ignores")
	f.ignored = f.ignored.with(r.dir, cast.ToStringSlice(ignores.value))
	if e, set := options.find("overrides"); set {
		f.overrides = readOverrides(r.dir, e.value)
	}
	return nil
}

// extend puts a configuration on top of the one that its extends key names.
func (r reader) extend(own config, name string, depth int) (config, error) {
	const maxDepth = 10
	e, _ := own.find("extends")
	target := cast.ToString(e.value)
	if base, known := bundledStyle(target); known {
		return base.with(own), nil
	}
	baseName := path.Join(path.Dir(name), fspath.Slashed(target))
	if depth == maxDepth || path.IsAbs(target) || !fs.ValidPath(baseName) {
		return nil, fmt.Errorf("%s: extends %q leaves the project or leads in a circle", name, target)
	}
	base, err := r.read(baseName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: extends %q, which is no file of the project; copy that configuration into it", name,
			target)
	}
	if err == nil {
		base, err = r.extend(base, baseName, depth+1)
	}
	return base.with(own), err
}

// bundledStyle returns one of the styles that come with markdownlint's package.
func bundledStyle(name string) (config, bool) {
	var off string
	switch strings.TrimSuffix(name, ".json") {
	case "", "markdownlint/style/all":
	case "markdownlint/style/relaxed":
		off = "whitespace line_length MD007 MD033 MD034 MD040 MD041"
	case "markdownlint/style/prettier":
		off = "MD003 MD005 MD007 MD009 MD010 MD012 MD013 MD018 MD019 MD020 MD021 MD022 MD023 MD027 MD028 " +
			"MD029 MD030 MD031 MD032 MD035 MD048 MD049 MD050"
	default:
		return nil, false
	}
	var style config
	for key := range strings.FieldsSeq(off) {
		style = append(style, entry{key: key, value: false})
	}
	return style, true
}
