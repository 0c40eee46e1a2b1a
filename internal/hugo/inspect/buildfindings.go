package inspect

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// maxCauseBytes bounds how much of a message of Hugo's is shown.
const maxCauseBytes = 500

// problems returns what Hugo said of the live site, and of the unpublished
// pages in a scope.
func (v *view) problems(s *scope) []build.Problem {
	live := v.live().Site()
	problems := slices.Clone(live.Problems)
	preview := v.builds[build.Preview]
	if preview == nil || live.Stopped {
		return problems
	}
	for _, problem := range preview.Site().Problems {
		inScope := slices.ContainsFunc(problem.Places(v.spec), func(place build.Place) bool {
			return v.isOmitted(place.File) && (s.files[place.File] || s.judgeAll)
		})
		stopped := preview.Site().Stopped && !problem.Warning &&
			slices.ContainsFunc(live.Omitted, func(name string) bool { return s.files[name] })
		if (inScope || stopped) && !slices.Contains(problems, problem) {
			problems = append(problems, problem)
		}
	}
	return problems
}

// summary words the first error of some problems, or returns "".
func (v *view) summary(problems []build.Problem) string {
	findings := v.findingsOf(problems)
	if len(findings) == 0 {
		return ""
	}
	return findings[0].File + ": " + findings[0].Message
}

func (v *view) buildFindings(s *scope) wire.Response {
	problems := v.problems(s)
	response := v.buildErrors(problems)
	for i := range response.Findings {
		v.clarify(s, &response.Findings[i])
	}
	response.Findings = sorted(append(response.Findings, v.warnings(s, problems)...))
	return response
}

func (v *view) buildErrors(problems []build.Problem) wire.Response {
	problems = v.essential(problems)
	if failure := v.failure(problems); failure != nil {
		// Other errors may follow from what is missing, but not one in a ref or in front matter.
		findings := slices.DeleteFunc(v.findingsOf(problems), func(f checks.Finding) bool {
			isRef := strings.Contains(f.Message, "REF_NOT_FOUND") && len(v.live().Site().IdleAdapters) == 0
			return failure.Kind == wire.Lacking || !isRef && (f.Line == 0 || !strings.HasPrefix(f.Key, page.FaultKey))
		})
		return wire.Response{Failure: failure, Findings: findings, Culprits: v.culprits(problems)}
	}
	// Even if the faults turn out to be old, the site has not been built.
	response := wire.Response{Findings: v.findingsOf(problems)}
	broken := &wire.Failure{Kind: wire.Broken, Reason: "the site does not build"}
	switch {
	case len(response.Findings) == 0:
		if response.Findings = v.noPagesFindings(); response.Findings != nil {
			response.Failure = &wire.Failure{Kind: wire.Broken, Reason: "the site publishes no pages"}
		}
	case v.outputFailure() != nil:
		response.Failure = broken
	default:
		response.Incomplete = []string{broken.Reason}
	}
	return response
}

func (v *view) findingsOf(problems []build.Problem) []checks.Finding {
	var findings []checks.Finding
	for _, problem := range problems {
		switch key := problem.RemovedKey(); {
		case problem.Warning:
		case key != "":
			findings = append(findings, v.removedKeyFindings(key, problem)...)
		default:
			findings = append(findings, v.finding(problem))
		}
	}
	return sorted(findings)
}

// sorted orders findings by place, and drops those that repeat another.
func sorted(findings []checks.Finding) []checks.Finding {
	order := func(a, b checks.Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column, strings.Compare(a.Key, b.Key))
	}
	slices.SortStableFunc(findings, func(a, b checks.Finding) int {
		return cmp.Or(order(a, b), strings.Compare(string(a.Severity), string(b.Severity)),
			strings.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(findings, func(a, b checks.Finding) bool { return order(a, b) == 0 })
}

func (v *view) removedKeyFindings(key string, problem build.Problem) []checks.Finding {
	live := v.live().Site()
	var findings []checks.Finding
	for _, name := range live.ContentFiles(v.spec) {
		if field, found := page.New(name, v.spec.Read(name)).Front().Field(key); found {
			findings = append(findings, checks.Finding{
				Key:  page.FaultKey + key,
				File: name, Line: field.Pos.Line, Column: field.Pos.Column,
				Message: fmt.Sprintf("Hugo %s no longer accepts the front matter key %q", live.Version, key),
				Help:    "rename or remove it; if the site is made for an older Hugo, set hugo.binary in gatepost.yaml",
			})
		}
	}
	if findings == nil {
		return []checks.Finding{v.finding(problem)}
	}
	return findings
}

// finding puts a problem where it can be mended: in the page if Hugo gives a
// position there or the page's front matter is to blame, else in the template.
func (v *view) finding(problem build.Problem) checks.Finding {
	cause := text.Clip(problem.Cause(v.spec), maxCauseBytes)
	content, template := v.blame(problem)
	finding := checks.Finding{Key: cause, Message: cause, Help: helpFor(cause)}
	if content.File != "" {
		source := page.New(content.File, v.spec.Read(content.File))
		field, blamed := blamedField(source, cause)
		if blamed && content.Line <= source.LineAt(source.BodyStart()) && source.Front().Fault == nil {
			content.Line, content.Column = field.Pos.Line, field.Pos.Column
		}
		if template.File == "" && (source.Front().Fault != nil || content.Line < source.LineAt(source.BodyStart())) {
			finding.Key = page.FaultKey + cause
		}
	}
	place := content
	switch {
	case template.File == "":
	case content.Line > 0 || content.File != "" && filepath.IsAbs(template.File):
		finding.Message += fmt.Sprintf(" (in %s:%d:%d)", template.File, template.Line, template.Column)
	case content.File != "":
		place = template
		finding.Message += fmt.Sprintf(" (while rendering %s)", content.File)
	default:
		place = template
	}
	if filepath.IsAbs(place.File) {
		finding.Message += fmt.Sprintf(" (in %s:%d)", place.File, place.Line)
		place = build.Place{}
	}
	finding.File, finding.Line, finding.Column = cmp.Or(place.File, v.configFile()), place.Line, place.Column
	return finding
}

func (v *view) configFile() string {
	if files := v.live().Site().ConfigFiles; len(files) > 0 {
		return files[0]
	}
	return path.Join(v.spec.Dir, "hugo.toml")
}

var pageName = regexp.MustCompile(`[^\s"':]+\.(?:md|markdown|html|adoc|org)\b|(?:page|in|file:?) "?(/[^\s":]*)`)

// blame returns the innermost page and template that a problem names.
func (v *view) blame(problem build.Problem) (content, template build.Place) {
	live := v.live().Site()
	for _, place := range problem.Places(v.spec) {
		switch {
		case !live.IsContent(place.File) || !page.IsContent(place.File):
			template = v.refine(place)
		case place.Line > 0 || content.File == "":
			content = place
		}
	}
	if content.File != "" {
		return content, template
	}
	// A template's own message may name the page by its path in the content folder.
	for _, match := range pageName.FindAllStringSubmatch(problem.Text, -1) {
		for _, dir := range live.ContentDirs {
			named := cmp.Or(match[1], match[0])
			for _, name := range []string{v.spec.Rel(named), path.Join(dir, named), path.Join(dir, named) + ".md",
				path.Join(dir, named, "index.md"), path.Join(dir, named, "_index.md")} {
				if live.IsContent(name) && v.spec.Has(name) {
					return build.Place{File: name}, template
				}
			}
		}
	}
	return content, template
}

// refine finds the line of a syntax error in a data file, which Hugo puts at the top.
func (v *view) refine(place build.Place) build.Place {
	fence, isData := map[string]string{".toml": "+++\n", ".yaml": "---\n", ".yml": "---\n",
		".json": "\n"}[path.Ext(place.File)]
	if !isData || place.Line > 1 {
		return place
	}
	fenced := slices.Concat([]byte(fence), v.spec.Read(place.File), []byte("\n"+fence))
	if fault := page.New("data.md", fenced).Front().Fault; fault != nil && fault.Pos.Line > 1 {
		place.Line, place.Column = fault.Pos.Line-1, fault.Pos.Column
	}
	return place
}

var fieldMention = regexp.MustCompile(`the "(\w+)" front matter field|front matter field "(\w+)"|` +
	`at <[^>]*\.Params\.(\w+)|(URL)s with protocol|(aliases) not supported|decode (\w+) config in front matter`)

// blamedField returns the front matter field that an error names or quotes.
func blamedField(source *page.Page, cause string) (page.Field, bool) {
	if match := fieldMention.FindStringSubmatch(cause); match != nil &&
		!strings.Contains(strings.ToLower(match[0]), "site.params") {
		if field, found := source.Front().Field(strings.Join(match[1:], "")); found {
			return field, true
		}
	}
	for _, field := range source.Front().Fields {
		if value, ok := field.Value.(string); ok && value != "" && strings.HasSuffix(cause, "iterate over "+value) {
			return field, true
		}
	}
	return page.Field{}, false
}

func helpFor(cause string) string {
	switch {
	case strings.Contains(cause, "is ambiguous"):
		return "give the page's whole path"
	case strings.Contains(cause, "REF_NOT_FOUND"):
		return "name a page that exists and is published; Hugo does not find drafts or scheduled pages"
	case strings.Contains(cause, "template for shortcode"):
		return "correct the name, add the shortcode to layouts/_shortcodes, or write {{</* name */>}} to show " +
			"it as text"
	case strings.Contains(cause, "not a parsable date"):
		return "write the date as 2006-01-02 or 2006-01-02T15:04:05Z"
	case strings.Contains(cause, "can't iterate over"):
		return "the template expects a list, such as [a, b]"
	}
	return "correct this, or Hugo will not build the site"
}
