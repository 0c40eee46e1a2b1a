package inspect

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/output"
)

// styleFindings reports the dead URLs in the style sheets that the judged pages use.
func (t *tracer) styleFindings() []checks.Finding {
	if !t.scope.judgeAll || !t.judge.exact {
		return nil
	}
	var findings []checks.Finding
	for done := map[string]bool{}; len(done) < len(t.judge.styles); { // A sheet may import another.
		for _, address := range slices.Sorted(maps.Keys(t.judge.styles)) {
			if !done[address] && t.site.Index.Read(address) != nil {
				for _, f := range t.judge.faults([]string{address}) {
					findings = append(findings, t.styleFinding(f))
				}
			}
			done[address] = true
		}
	}
	return findings
}

// styleFinding words a fault in a style sheet. Libraries and themes are full of
// rules that no page uses, so only a fault in the site's own sheet is an error.
func (t *tracer) styleFinding(f fault) checks.Finding {
	url := t.site.Index.URL(f.link)
	cause, help := t.advisor.explain(f, output.Decode(url))
	finding := checks.Finding{
		Severity: checks.Warning, File: t.configFile(), Key: url, Help: strings.TrimSuffix(help, ", or use a relref"),
		Message: fmt.Sprintf("%s: %s (in the style sheet %s)", url, cause, t.site.Index.At(f.on).Path),
	}
	sources := t.styleSources()
	// A static sheet has its address at the end of its name. One that is compiled may have any name.
	slices.SortStableFunc(sources, func(a, b string) int {
		return sharedEnd(b, f.on) - sharedEnd(a, f.on)
	})
	for _, name := range sources {
		source := t.spec.Read(name)
		at := bytes.Index(source, []byte(url))
		if at < 0 || filepath.IsAbs(name) {
			continue
		}
		pos := page.New(name, source).Pos(at)
		finding.File, finding.Line, finding.Column = name, pos.Line, pos.Column
		if !t.isBorrowedStyle(name, source) {
			finding.Severity = checks.Error
		}
		break
	}
	return finding
}

func sharedEnd(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

func (t *tracer) findStyleSources() []string {
	return slices.DeleteFunc(t.spec.FilesIn(slices.Concat(t.site.StaticDirs, t.site.AssetDirs)),
		func(name string) bool {
			return !slices.Contains([]string{".css", ".scss", ".sass"}, path.Ext(name))
		})
}

func (t *tracer) isBorrowedStyle(name string, source []byte) bool {
	inTheme := slices.ContainsFunc(t.site.ThemeDirs, func(dir string) bool {
		return isIn([]string{t.spec.Rel(dir)}, name)
	})
	inLibrary := slices.ContainsFunc(strings.Split(name, "/"), func(folder string) bool {
		return slices.Contains([]string{"node_modules", "vendor", "vendors", "lib", "libs", "plugins"}, folder)
	})
	top := bytes.ToLower(source[:min(len(source), 512)])
	return inTheme || inLibrary || strings.Contains(name, ".min.") ||
		bytes.Contains(top, []byte("/*!")) || bytes.Contains(top, []byte("license")) ||
		bytes.Contains(top, []byte("copyright"))
}
