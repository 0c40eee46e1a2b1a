package inspect

import (
	"bytes"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/output"
)

// warnings returns Hugo's own warnings, and gatepost's about how the site is deployed.
func (v *view) warnings(s *scope, problems []build.Problem) []checks.Finding {
	var findings []checks.Finding
	for _, problem := range problems {
		if !problem.Warning || problem.IsBrokenRef() || problem.IsHomeBundle() {
			continue // These two are reported as errors.
		}
		if finding := v.warning(s, problem); s.files[finding.File] ||
			s.judgeAll && !v.live().Site().IsContent(finding.File) {
			findings = append(findings, finding)
		}
	}
	if s.AfterEdit {
		return findings
	}
	if hosts := v.live().Site().Index.Hosts; len(hosts) > 0 && isLocal(hosts[0].Name) &&
		v.spec.HugoEnvironment() == "production" {
		pos := page.New("", v.spec.Read(v.configFile())).Pos(max(0,
			bytes.Index(v.spec.Read(v.configFile()), []byte(hosts[0].Name))))
		findings = append(findings, checks.Finding{
			Severity: checks.Warning, File: v.configFile(), Line: pos.Line,
			Message: "baseURL is on " + hosts[0].Name +
				", so feeds and other absolute links lead readers to their own machines",
			Help: "set it to the site's public address, unless the deployment passes --baseURL",
		})
	}
	return append(findings, v.versionWarning(s)...)
}

func (v *view) warning(s *scope, problem build.Problem) checks.Finding {
	finding := v.finding(problem)
	finding.Severity, finding.Help = checks.Warning, ""
	if strings.HasPrefix(problem.Text, "Raw HTML omitted") {
		finding.Message = "Raw HTML omitted, so readers do not see it"
		finding.Help = "write it as Markdown or as code, or set markup.goldmark.renderer.unsafe"
	}
	if finding.File == v.configFile() && finding.Line == 0 {
		v.placeByQuote(s, &finding)
	}
	finding.Message = "Hugo warns: " + finding.Message
	return finding
}

// maxQuotedFiles is how many files are searched for what a warning quotes.
const maxQuotedFiles = 64

// placeByQuote puts a template's warning at the link or the argument that it names.
func (v *view) placeByQuote(s *scope, finding *checks.Finding) {
	words := strings.FieldsFunc(finding.Message, func(c rune) bool { return strings.ContainsRune(" \"'`", c) })
	names := slices.Sorted(maps.Keys(s.files))
	for _, name := range names[:min(len(names), maxQuotedFiles)] {
		source := v.spec.Read(name)
		for _, word := range words {
			if !strings.ContainsAny(strings.Trim(word, ".:"), "./#") {
				continue
			}
			for _, opening := range []string{"](", `"`} {
				if at := bytes.Index(source, []byte(opening+word)); at >= 0 {
					pos := page.New(name, source).Pos(at + len(opening))
					finding.File, finding.Line, finding.Column = name, pos.Line, pos.Column
					return
				}
			}
		}
	}
}

// versionWarning says that the site was judged by another Hugo than it pins.
func (v *view) versionWarning(s *scope) []checks.Finding {
	pin, version := v.pin(), v.live().Site().Version
	if !v.pinsOtherRelease() {
		return nil
	}
	finding := checks.Finding{
		Severity: checks.Warning, File: pin.File, Line: pin.Line, Key: "pinned version",
		Message: fmt.Sprintf("the site is deployed with Hugo %s, but was judged by Hugo %s", pin.Version, version),
		Help:    fmt.Sprintf("to have it judged as it is deployed, put Hugo %s on PATH", pin.Version),
	}
	if s.Change != nil { // A warning about a file that the change leaves alone is not shown.
		finding.File, finding.Line, finding.Message = "", 0,
			fmt.Sprintf("%s (%s:%d)", finding.Message, pin.File, pin.Line)
	}
	return []checks.Finding{finding}
}

func isLocal(authority string) bool {
	host, _, err := net.SplitHostPort(authority)
	if err != nil {
		host = authority
	}
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

// previewLinks warns of links to Hugo's development server in the scope's pages.
func (t *tracer) previewLinks(addresses []string) []checks.Finding {
	index := t.site.Index
	var findings []checks.Finding
	for _, address := range addresses {
		document := index.Document(address)
		if document == nil {
			continue
		}
		for _, link := range document.Links {
			url := index.URL(link)
			rest, isHTTP := strings.CutPrefix(url, "http://")
			authority, rest, _ := strings.Cut(rest, "/")
			// Pages about Hugo link to the server's home page on purpose.
			if !isHTTP || rest == "" || !strings.HasSuffix(authority, ":1313") || !isLocal(authority) ||
				index.Resolve(index.At("/"), url).Reach != output.External {
				continue
			}
			places, _ := t.inOwnText(address, url)
			for _, place := range places {
				if t.scope.files[place.File] {
					findings = append(findings, checks.Finding{
						Severity: checks.Warning, File: place.File, Line: place.Line, Column: place.Column, Key: url,
						Message: url + ": this is the address of a preview, which readers cannot open",
						Help:    "write /" + rest,
					})
				}
			}
		}
	}
	return findings
}
