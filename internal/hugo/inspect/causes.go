package inspect

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/layout"
	"github.com/gatepost/gatepost/internal/hugo/locate"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

var (
	refTarget = regexp.MustCompile(`REF_NOT_FOUND: Ref "([^"#]*)[^"]*": page not found`)
	minified  = regexp.MustCompile(`^failed to process "(/[^"]*)": (.*) on line \d+ and column`)
)

// clarify adds to a finding the cause that Hugo's message leaves out.
func (v *view) clarify(s *scope, finding *checks.Finding) {
	if match := refTarget.FindStringSubmatch(finding.Message); match != nil {
		v.clarifyRef(s, finding, match[1])
	} else if strings.Contains(finding.Message, "nil pointer evaluating resource.") {
		v.nameMissingResource(finding)
	} else if match := minified.FindStringSubmatch(finding.Message); match != nil {
		finding.Message = "Hugo cannot minify " + match[1] + ": " + match[2]
		finding.Key, finding.Help = "minify "+match[2], "correct the script, style or JSON that the page has inline"
		if makers := v.live().Site().Makers(match[1]); makers != nil && !filepath.IsAbs(makers[0].Layout) {
			finding.File = cmp.Or(makers[0].Page.File, makers[0].Layout, finding.File)
		}
	}
}

// clarifyRef says that a ref names a page that is renamed or not published.
func (v *view) clarifyRef(s *scope, finding *checks.Finding, target string) {
	live := v.live().Site()
	isNamed := func(name string) bool { return page.IsContent(name) && locate.Compare(name, target) >= locate.Named }
	var gone []string
	for _, changed := range s.Change {
		if changed.Kind == checks.Deleted && isNamed(changed.Path) {
			gone = append(gone, changed.Path)
		}
	}
	if len(gone) == 1 {
		if now := v.newName(s, gone[0]); live.PagesOf(now) != nil {
			finding.Message += "; " + gone[0] + " is now " + now
			finding.Help = "write " + live.InContent(now)
			v.fixRef(finding, target, gone[0], now)
			return
		}
	}
	i := slices.IndexFunc(live.Omitted, isNamed)
	if i < 0 || v.pagesOf(live.Omitted[i]) == nil {
		return
	}
	switch p := v.pagesOf(live.Omitted[i])[0]; live.StateAt(&p.Page, v.spec.Now) {
	case wire.Draft:
		finding.Help = p.File + " is a draft: publish it, or remove the link"
	case wire.Future:
		finding.Help = p.File + " is not published until " + p.PublishDate.Format(time.DateOnly) +
			": add the link once it is out"
	case wire.Expired:
		finding.Help = p.File + " has expired: remove the link, or that page's expiryDate"
	}
}

// fixRef offers a fix if the ref can have meant no other file than the renamed one.
func (v *view) fixRef(finding *checks.Finding, target, old, now string) {
	live, source := v.live().Site(), page.New(finding.File, v.spec.Read(finding.File))
	meant := []string{sourceKey("/" + target), sourceKey(path.Join(path.Dir(live.InContent(finding.File)), target))}
	if strings.Contains(target, "/") && !slices.Contains(meant, sourceKey(live.InContent(old))) ||
		len(live.ContentDirs) > 1 {
		return
	}
	for _, call := range source.Shortcodes() {
		if call.Pos.Line == finding.Line && len(call.Args) > 0 &&
			strings.HasPrefix(call.Args[0].Value+"#", target+"#") {
			finding.Fix = replaceAt(source, call.Args[0].Pos.Offset, target, live.InContent(now))
			if call.Pos.Column >= finding.Column {
				return
			}
		}
	}
}

// nameMissingResource says which file a shortcode or an image names in vain.
func (v *view) nameMissingResource(finding *checks.Finding) {
	file, _, _ := strings.Cut(finding.Message[strings.LastIndex(finding.Message, " ")+1:], ")")
	if v.live().Site().IsContent(finding.File) {
		file = finding.File
	}
	source := page.New(file, v.spec.Read(file))
	named := map[int]string{}
	for _, call := range source.Shortcodes() {
		for _, arg := range call.Args {
			if call.Pos.Line == finding.Line && fileName.MatchString(arg.Value) {
				named[arg.Pos.Offset] = arg.Value
			}
		}
	}
	for _, link := range source.Links() {
		if link.Kind == page.Image && fileName.MatchString(link.URL) && (file != finding.File || len(named) == 0) {
			named[link.Pos.Offset] = link.URL
		}
	}
	dirs := append([]string{path.Dir(file)}, v.live().Site().AssetDirs...)
	for _, offset := range slices.Sorted(maps.Keys(named)) {
		name := named[offset]
		if !slices.ContainsFunc(dirs, func(dir string) bool { return v.spec.Has(path.Join(dir, name)) }) {
			pos := source.Pos(offset)
			finding.File, finding.Line, finding.Column, finding.Key = file, pos.Line, pos.Column, finding.Key+" "+name
			finding.Message = fmt.Sprintf("%q is neither beside the page nor among the assets: %s", name,
				finding.Message)
			finding.Help = "correct the name, or add the file"
			return
		}
	}
}

var (
	fileName = regexp.MustCompile(`^[^:*]+\.[A-Za-z]\w{1,4}$`)
	dataName = regexp.MustCompile(`\.Data\.(\w+)|index [\w$.]*\.Data "([^"]+)"|[rR]eadFile "([^"]+)"`)
)

// needOf is [build.Site.NeedOf], but also knows of files that a build step makes.
func (v *view) needOf(problem build.Problem) (build.Need, bool) {
	if need, found := v.live().Site().NeedOf(problem, v.spec); found || problem.Warning {
		return need, found
	}
	if problem.RemovedKey() != "" && v.pinsOtherRelease() || v.isAcceptedByPin(problem) {
		return build.OtherVersion, true
	}
	match := dataName.FindStringSubmatch(problem.Text)
	if match == nil {
		return build.Need{}, false
	}
	names := []string{path.Join(v.spec.Dir, match[3])}
	if stem := path.Join(v.spec.Dir, "data", match[1]+match[2]); match[3] == "" {
		names = []string{stem + ".json", stem + ".yaml", stem + ".yml", stem + ".toml", stem}
	}
	i := slices.IndexFunc(names, func(name string) bool { return v.ignoreLine(name) != "" })
	if i < 0 || slices.ContainsFunc(names, v.spec.Has) || len(v.spec.FilesIn(names[len(names)-1:])) > 0 {
		return build.Need{}, false
	}
	return build.Need{What: names[i] + ", which git ignores", Remedy: "run the step of the site's build that makes it"},
		true
}

var repeatedKey = regexp.MustCompile(`key ".*" (?:is already set|already defined)`)

// isAcceptedByPin reports whether a problem is a repeated key, which the Hugo that the site pins passes over.
func (v *view) isAcceptedByPin(problem build.Problem) bool {
	return repeatedKey.MatchString(problem.Text) && v.pin().IsBefore(layout.StrictYAML)
}

// ignoreLine returns the line of a .gitignore above a file that names it, or "".
func (v *view) ignoreLine(name string) string {
	if v.ignoreLines == nil {
		v.ignoreLines = map[string][]string{}
	}
	for dir := name; dir != path.Dir(dir); {
		dir = path.Dir(dir)
		lines, known := v.ignoreLines[dir]
		if !known {
			lines = strings.Fields(string(v.spec.Read(path.Join(dir, ".gitignore"))))
			v.ignoreLines[dir] = lines
		}
		for _, line := range lines {
			glob := line
			if !strings.Contains(strings.TrimSuffix(line, "/"), "/") {
				glob = "**/" + line
			}
			if doublestar.MatchUnvalidated(path.Join(dir, glob), name) {
				return line
			}
		}
	}
	return ""
}

// generatedSource returns the absent source of a target that a step before Hugo
// seems to supply: git ignores it by a path of its own, or it is an empty submodule.
func (t *tracer) generatedSource(f fault) string {
	if f.flaw != noFile {
		return ""
	}
	target := f.target
	_, wasPage := t.formers()[target.Address()]
	if wasPage || slices.ContainsFunc(t.scope.Change,
		func(c wire.Changed) bool { return path.Base(c.Path) == ".gitignore" }) {
		return "" // A change does not excuse its own dead links.
	}
	location := strings.TrimSuffix(strings.TrimPrefix(target.Location(), target.Host.Folder), "/")
	project := t.spec.Project()
	for ; len(location) > 1; location = path.Dir(location) {
		if dir := t.site.EmptyMounts[location]; dir != "" {
			return dir
		}
		dirs := slices.Concat(t.site.ContentDirs, t.site.StaticDirs, []string{path.Join(t.spec.Dir, "static")})
		for _, dir := range dirs {
			for _, name := range []string{dir + location, dir + location + ".md", dir + location + "/index.html"} {
				if _, err := fs.Stat(project, name); err == nil {
					return ""
				}
				// A line such as content/**/index.html names a kind of file, which says nothing about this one.
				source := strings.Trim(t.ignoreLine(name), "/*")
				if strings.Contains(source, "/") && !strings.ContainsAny(path.Dir(source), "*?[") {
					return source
				}
			}
		}
	}
	return ""
}
