package inspect

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/filetime"
	"github.com/gatepost/gatepost/internal/base/parallel"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/embedded"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// savedLinks holds the dead links of one state of a whole site. On a site with
// old faults every stop asks for those of the run's start, which is the state
// that an earlier stop, or its baseline, has judged. Only a baseline is ever
// answered from here, and only while all that its build read is unchanged.
type savedLinks struct {
	Findings []checks.Finding
	// IsPart says that the findings are only those of some pages.
	IsPart bool
	Inputs []string
	// Sum covers the inputs' content, the day and the findings.
	Sum []byte
	// From and Until bound the time in which the same pages are published.
	From, Until time.Time
}

// The latest answer of each kind is saved.
const (
	savedBaseline = "baseline"
	savedPresent  = "present"
)

// judgesAllLinks reports whether a request's answer has every dead link of the site.
func judgesAllLinks(request wire.Request) bool {
	return request.Question == wire.AskLinks && !request.AfterEdit && (request.Overlay != nil || request.Change != nil)
}

// replacesOutside reports whether the overlay has a file outside the project, which a sum would read from the disk.
func replacesOutside(request wire.Request) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(request.Overlay)), filepath.IsAbs)
}

// savedFile names a file after all that bears on an answer and is no input. The
// project's path is no part of that, so worktrees and checkouts share the file.
func savedFile(spec build.Spec, request wire.Request, kind string) string {
	options, hash := spec.Options, sha256.New()
	options.Root = ""
	fmt.Fprintln(hash, options, request.Ignore, spec.HugoEnvironment())
	fmt.Fprintln(hash, slices.Sorted(slices.Values(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return !strings.HasPrefix(entry, "HUGO") && !strings.HasPrefix(entry, "CI=")
	}))))
	if self, err := os.Executable(); err == nil {
		if info, err := os.Stat(self); err == nil {
			fmt.Fprintln(hash, info.Size(), info.ModTime().UnixNano())
		}
	}
	for _, name := range spec.ConfigFiles() {
		hash.Write(spec.Read(name))
	}
	return filepath.Join(spec.CacheDir, "hugo", "links", fmt.Sprintf("%x-%s.json", hash.Sum(nil)[:12], kind))
}

// recallLinks returns the saved answer that holds for a baseline, if there is one.
func (r *run) recallLinks(request wire.Request) (wire.Response, bool) {
	if !judgesAllLinks(request) || request.Overlay == nil || replacesOutside(request) {
		return wire.Response{}, false
	}
	for _, kind := range []string{savedBaseline, savedPresent} {
		var saved savedLinks
		content, _ := os.ReadFile(savedFile(r.spec, request, kind)) // An absent file does not parse.
		if json.Unmarshal(content, &saved) == nil && saved.settles(request) && !r.spec.Now.Before(saved.From) &&
			(saved.Until.IsZero() || r.spec.Now.Before(saved.Until)) && slices.Equal(saved.Sum, saved.sum(r.spec)) {
			return wire.Response{Findings: saved.Findings}, true
		}
	}
	return wire.Response{}, false
}

func (s *savedLinks) settles(request wire.Request) bool {
	return !s.IsPart || len(request.Suspects) > 0 && hasAll(s.Findings, request.Suspects)
}

// saveLinks saves an answer that has errors, unless an input changed during the build.
func (r *run) saveLinks(request wire.Request, response wire.Response, from *view) {
	isError := func(f checks.Finding) bool { return f.Severity != checks.Warning }
	if !judgesAllLinks(request) || replacesOutside(request) || response.Failure != nil || response.Incomplete != nil ||
		!slices.ContainsFunc(response.Findings, isError) {
		return
	}
	saved := savedLinks{From: r.spec.Now, IsPart: from != r.judging()}
	for _, f := range response.Findings {
		if isError(f) {
			saved.Findings = append(saved.Findings,
				checks.Finding{File: f.File, Line: f.Line, Key: f.Key, Message: f.Message})
		}
	}
	for _, builder := range from.builds {
		saved.Until = nextChange(builder.Site(), r.spec.Now, saved.Until)
		for _, input := range builder.Inputs() {
			saved.Inputs = append(saved.Inputs, r.spec.Rel(filepath.Clean(input)))
		}
	}
	slices.Sort(saved.Inputs)
	saved.Inputs = slices.Compact(saved.Inputs)
	saved.Sum = saved.sum(r.spec)
	if slices.ContainsFunc(saved.Inputs, r.changedDuringBuild) {
		return
	}
	kind := savedPresent
	if request.Overlay != nil {
		kind = savedBaseline
	}
	if content, err := json.Marshal(saved); err == nil {
		_ = userdir.WriteFile(savedFile(r.spec, request, kind), content) // Without it, the baseline is built.
	}
}

func (r *run) changedDuringBuild(name string) bool {
	const clockStep = 20 * time.Millisecond // Files' times lag behind the clock.
	info, err := os.Stat(r.spec.Abs(name))
	return err == nil && filetime.Changed(info).After(r.started.Add(-clockStep))
}

func (s *savedLinks) sum(spec build.Spec) []byte {
	project, sums := spec.Project(), make([]string, len(s.Inputs))
	parallel.For(len(s.Inputs), func(i int) { sums[i] = sumOfInput(project, s.Inputs[i]) })
	all := sha256.New()
	fmt.Fprintln(all, spec.Now.Format(time.DateOnly), s.Findings, s.IsPart, sums)
	return all.Sum(nil)
}

func sumOfInput(project fs.FS, name string) string {
	files, inFiles, sum := project, name, sha256.New()
	if filepath.IsAbs(name) {
		files, inFiles = os.DirFS(filepath.Dir(name)), filepath.Base(name)
	}
	if embedded.IsImage(name) {
		sum = xxhash.New() // Photos are most of a site's bytes, and Hugo itself tells them apart by this.
	}
	size := describe(sum, files, inFiles)
	return fmt.Sprintf("%q %d %x", name, size, sum.Sum(nil))
}

// describe writes a file's content, or the names in a folder, and returns how
// many bytes or names those were. For what cannot be read it returns -1.
func describe(to io.Writer, files fs.FS, name string) int64 {
	info, err := fs.Stat(files, name)
	if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return -1
	}
	if info.IsDir() {
		entries, _ := fs.ReadDir(files, name) // One that cannot be read is empty to Hugo too.
		for _, entry := range entries {
			fmt.Fprintln(to, entry.Name())
		}
		return int64(len(entries))
	}
	file, err := files.Open(name)
	if err != nil {
		return -1
	}
	defer file.Close()
	size, _ := io.Copy(to, file) // A part has a sum of its own.
	return size
}
