package markdownlint

import (
	"cmp"
	"maps"
	"math/bits"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/cast"
)

// globs select files and whole folders. The last one that matches decides, and
// one that starts with ! takes files back.
type globs []struct{ dir, glob string }

// with adds globs that are relative to dir.
func (g globs) with(dir string, more []string) globs {
	g = slices.Clip(g)
	for _, glob := range more {
		g = append(g, globs{{dir, glob}}...)
	}
	return g
}

func (g globs) match(name string) bool {
	matched := false
	for _, one := range g {
		glob, back := strings.CutPrefix(one.glob, "!")
		if doublestar.MatchUnvalidated(path.Clean(glob)+"/**", strings.TrimPrefix(name, one.dir+"/")) {
			matched = !back
		}
	}
	return matched
}

// ignoreGlobs reads .markdownlintignore, which is written like .gitignore.
func ignoreGlobs(content string) []string {
	var all []string
	for line := range strings.Lines(strings.TrimPrefix(content, "\uFEFF")) {
		glob, back := strings.CutPrefix(strings.TrimRight(line, "/ \t\r\n"), "!")
		if glob == "" || glob[0] == '#' {
			continue
		}
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		if glob = strings.TrimPrefix(glob, "/"); back {
			glob = "!" + glob
		}
		all = append(all, glob)
	}
	return all
}

// negatedGlobs turns markdownlint-cli2's globs into those of the files that they
// leave out. Which files are linted at all is up to the rule in gatepost.yaml.
func negatedGlobs(listed []string) []string {
	var ignored []string
	for _, glob := range listed {
		if strings.HasPrefix(glob, "!") || strings.HasPrefix(glob, "#") {
			ignored = append(ignored, glob[1:])
		} else if len(ignored) > 0 {
			ignored = append(ignored, "!"+glob)
		}
	}
	return ignored
}

// override is an entry of markdownlint-cli2's overrides.
type override struct {
	filter  globs
	config  config
	replace bool
}

func readOverrides(dir string, value any) []override {
	var all []override
	for _, item := range cast.ToSlice(value) {
		fields := params(cast.ToStringMap(item))
		o := override{filter: globs{}.with(dir, fields.list("filter")),
			replace: fields.text("combine", "") == "replace"}
		// The order of the keys is lost here, so a rule wins over its tags.
		values := cast.ToStringMap(fields["config"])
		for _, key := range slices.SortedFunc(maps.Keys(values), func(a, b string) int {
			return cmp.Or(bits.OnesCount64(uint64(named(b)))-bits.OnesCount64(uint64(named(a))), cmp.Compare(a, b))
		}) {
			o.config = append(o.config, entry{key: key, value: values[key]})
		}
		all = append(all, o)
	}
	return all
}

// overridden returns the configuration after the first override that matches a file.
func (f *folder) overridden(name string) *folder {
	index := slices.IndexFunc(f.overrides, func(o override) bool { return o.filter.match(name) })
	if index < 0 {
		return f
	}
	own := *f
	if f.overrides[index].replace {
		own.config = nil
	}
	own.config = own.config.with(f.overrides[index].config)
	own.settings = own.config.settings(false)
	return &own
}
