package inspect_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/inspect"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

var seeds = flag.Int("seeds", 2, "how many random histories to try")

// TestSpeedNeverChangesAnAnswer edits a site at random. After each edit a warm
// session must answer as a cold one does. The narrow answer may miss a new
// error that checking the whole site finds, but must make none up.
func TestSpeedNeverChangesAnAnswer(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			h := newHistory(t, uint64(seed))
			warm := inspect.NewSession(h.options, true)
			defer warm.Close()
			warm.Prepare(h.now)
			for step := range 12 {
				if step%4 == 0 {
					h.base = maps.Clone(h.files)
				}
				t.Log(step, h.edit())
				h.compare(warm)
			}
		})
	}
}

// history is a site on disk, and the state that changes are measured from.
type history struct {
	*testing.T
	random      *rand.Rand
	options     wire.Options
	now         time.Time
	files, base map[string]string
	runs        int
}

var pageNames = []string{"a", "b", "docs/c", "docs/d", "docs/e/index", "blog/f", "blog/g", "blog/h"}

var choices = map[string][]string{
	"hugo.toml": {
		"baseURL = 'https://x.example/'\n[pagination]\npagerSize = 2\n",
		"baseURL = 'https://x.example/'\n[pagination]\npagerSize = 3\n[markup.goldmark.renderHooks.link]\nuseEmbedded = 'always'\n",
		"baseURL = 'https://x.example/'\nrefLinksErrorLevel = 'WARNING'\n[permalinks]\nblog = '/b/:slugorcontentbasename/'\n",
	},
	"layouts/page.html": {
		`<p id="foot">{{ .Content }}{{ with .Next }}<a href="{{ .RelPermalink }}">x</a>{{ end }}`,
		`{{ .Content }}<a href="/docs/">x</a>`,
		`<p id="foot"><img src="/icon.png">{{ .Content }}`,
	},
	"layouts/list.html": {
		`{{ range .Paginator.Pages }}<a href="{{ .RelPermalink }}">x</a>{{ end }}`,
		`{{ range .Pages }}{{ .Summary }}{{ end }}`,
	},
	"content/docs/_index.md": {"---\ntitle: Docs\n---\n", "---\ncascade: {draft: true}\n---\n"},
	"static/logo.svg":        {"<svg/>", ""},
	"static/_redirects":      {"/moved /a/\n", "/moved /b/\n", ""},
	"content/docs/e/i.svg":   {"<svg/>", ""},
}

func newHistory(t *testing.T, seed uint64) *history {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	h := &history{
		T: t, random: rand.New(rand.NewPCG(seed, 1)), files: map[string]string{},
		options: wire.Options{Root: root, Dir: ".", CacheDir: t.TempDir(), Offline: true},
		now:     time.Date(2027, time.January, 15, 12, 0, 0, 0, time.UTC),
	}
	for name, contents := range choices {
		h.write(name, contents[0])
	}
	for _, name := range pageNames {
		h.write("content/"+name+".md", h.frontMatter()+h.body())
	}
	return h
}

func (h *history) pick(items ...string) string { return items[h.random.IntN(len(items))] }

func (h *history) frontMatter() string {
	return "---\ntitle: Page\n" + h.pick("", "tags: [x]\n", "tags: [x, y]\n") +
		h.pick("", "", "", "", "draft: true\n", "date: 2027-01-15T13:30:00Z\n", "date: 2026-01-01\n") +
		h.pick("", "", "", fmt.Sprintf("aliases: [/old-%d/]\n", h.random.IntN(1e6))) + "---\n"
}

func (h *history) body() string {
	parts := []string{h.pick("## One\n", "## Two\n", "## One\n## Two\n")}
	for range 3 {
		name := strings.TrimSuffix(h.pick(pageNames...), "/index")
		link := h.pick("/"+name+"/", "/"+name+"/#one", "/"+name+"/#two", "/"+name+".md", "/"+name+"/#foot", "#one",
			h.pick("/tags/y/", "/logo.svg", "/docs/e/i.svg", "/moved", "/blog/page/2/", "/tags/x/page/2/", "/blog/index.xml"))
		parts = append(parts, "[x]("+link+")\n")
	}
	return strings.Join(parts, "\n")
}

// write writes a file, or removes it if content is empty.
func (h *history) write(name, content string) {
	file := filepath.Join(h.options.Root, name)
	err := os.RemoveAll(file)
	if delete(h.files, name); content != "" && err == nil {
		h.files[name] = content
		if err = os.MkdirAll(filepath.Dir(file), 0o755); err == nil {
			err = os.WriteFile(file, []byte(content), 0o644)
		}
	}
	if err != nil {
		h.Fatal(err)
	}
}

// edit makes one random change, and describes it.
func (h *history) edit() string {
	name := "content/" + h.pick(pageNames...) + ".md"
	old := h.files[name]
	front := old[:page.New(name, []byte(old)).BodyStart()]
	action := h.pick("body", "body", "body", "append", "append", "front matter", "front matter", "add", "add", "delete", "rename", "other", "other", "wait", "ref")
	switch {
	case action == "wait":
		h.now = h.now.Add(time.Hour)
	case action == "other":
		name = h.pick(slices.Sorted(maps.Keys(choices))...)
		h.write(name, h.pick(choices[name]...))
	case action == "add":
		name = fmt.Sprintf("content/%s/new-%d%s.md", h.pick("blog", "docs", "fresh"), h.runs, h.pick("", "/index"))
		h.write(name, h.frontMatter()+h.body())
	case old == "":
		h.write(name, h.frontMatter()+h.body())
	case action == "body":
		h.write(name, front+h.body())
	case action == "append":
		h.write(name, old+h.pick("\nMore.\n", "\n[x](/nope/)\n", "{.class}\n", "\n## Three\n"))
	case action == "ref":
		h.write(name, old+"\n[x]({{< relref \""+h.pick("/a", "/b", "c")+"\" >}})\n")
	case action == "front matter":
		h.write(name, h.frontMatter()+old[len(front):])
	case action == "rename":
		h.write(fmt.Sprintf("content/renamed-%d.md", h.runs), old)
		h.write(name, "")
	default:
		h.write(name, "")
	}
	return fmt.Sprintf("%s %s:\n%s", action, name, h.files[name])
}

func pagesIn(files map[string]string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return !page.IsMarkdown(name) })
}

// change returns the request about the change, and the overlay that undoes it.
func (h *history) change() (wire.Request, map[string][]byte) {
	request, overlay := wire.Request{AfterEdit: true, Change: []wire.Changed{}}, map[string][]byte{}
	names := slices.AppendSeq(slices.Collect(maps.Keys(h.files)), maps.Keys(h.base))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		before, after := h.base[name], h.files[name]
		changed := wire.Changed{Path: name, Kind: checks.Modified}
		switch overlay[name] = []byte(before); {
		case before == after:
			delete(overlay, name)
			continue
		case before == "":
			changed.Kind, overlay[name] = checks.Added, nil
		case after == "":
			changed.Kind = checks.Deleted
		case page.IsMarkdown(name):
			changed.Before = []byte(before)
		}
		if request.Change = append(request.Change, changed); after != "" && page.IsMarkdown(name) {
			request.Files = append(request.Files, name)
		}
	}
	return request, overlay
}

// answers is what a session says in one run.
type answers struct{ Pages, Build, Links wire.Response }

func (h *history) ask(session *inspect.Session, request wire.Request) answers {
	if session == nil {
		session = inspect.NewSession(h.options, false)
		defer session.Close()
	}
	h.runs++
	request.Run, request.Now = fmt.Sprint(h.runs), h.now
	ask := func(question wire.Question) wire.Response {
		request.Question = question
		return session.Answer(h.Context(), request)
	}
	return answers{ask(wire.AskPages), ask(wire.AskBuild), ask(wire.AskLinks)}
}

func (h *history) compare(warm *inspect.Session) {
	change, overlay := h.change()
	cold := h.ask(nil, change)
	if diff := cmp.Diff(cold, h.ask(warm, change)); diff != "" {
		h.Fatalf("the change, cold (-) and warm (+):\n%s", diff)
	}
	past := wire.Request{AfterEdit: true, Overlay: overlay}
	for _, finding := range append(cold.Links.Findings, cold.Build.Findings...) {
		if h.base[finding.File] != "" && !slices.Contains(past.Files, finding.File) {
			past.Files = append(past.Files, finding.File)
		}
	}
	coldPast := h.ask(nil, past)
	if diff := cmp.Diff(coldPast, h.ask(warm, past)); diff != "" {
		h.Fatalf("the baseline, cold (-) and warm (+):\n%s", diff)
	}
	for _, finding := range cold.Links.Findings {
		same := func(old checks.Finding) bool { return old.File == finding.File && old.Key == finding.Key }
		if finding.New && slices.ContainsFunc(coldPast.Links.Findings, same) {
			h.Fatalf("an old fault is called new: %+v", finding)
		}
	}
	whole := h.ask(nil, wire.Request{Files: pagesIn(h.files)})
	wholePast := h.ask(nil, wire.Request{Files: pagesIn(h.base), Overlay: overlay})
	change.AfterEdit = false
	want := newErrors(whole, wholePast)
	if diff := cmp.Diff(want, newErrors(h.ask(warm, change), wholePast)); diff != "" {
		h.Fatalf("new errors in the whole site (-) and at a stop (+):\n%s", diff)
	}
	h.compareSuspects(change, overlay, wholePast)
	for _, narrow := range newErrors(cold, coldPast) {
		if !slices.Contains(newErrors(whole, answers{}), narrow) {
			h.Fatalf("only the narrow answer has %s", narrow)
		}
	}
}

// compareSuspects checks that a baseline which is told the suspects gives each error the age that the whole one gives.
func (h *history) compareSuspects(change wire.Request, overlay map[string][]byte, wholePast answers) {
	defer func(dir string) { h.options.CacheDir = dir }(h.options.CacheDir)
	h.options.CacheDir = h.TempDir() // It has no saved answer.
	now := answers{Links: h.ask(nil, change).Links}
	session := inspect.NewSession(h.options, false)
	defer session.Close()
	past := session.Answer(h.Context(), wire.Request{
		Question: wire.AskLinks, Now: h.now, Overlay: overlay, Suspects: now.Links.Suspects,
	})
	if diff := cmp.Diff(newErrors(now, wholePast), newErrors(now, answers{Links: past})); diff != "" {
		h.Fatalf("new errors by the whole baseline (-) and by its suspects (+):\n%s", diff)
	}
}

// newErrors returns the errors that the past does not have.
func newErrors(now, past answers) []string {
	errors := func(a answers) (all []string) {
		for _, finding := range slices.Concat(a.Build.Findings, a.Links.Findings) {
			if finding.Severity != checks.Warning {
				all = append(all, finding.File+": "+finding.Key)
			}
		}
		return all
	}
	var fresh []string
	old := errors(past)
	for _, one := range errors(now) {
		if i := slices.Index(old, one); i >= 0 {
			old = slices.Delete(old, i, i+1)
		} else {
			fresh = append(fresh, one)
		}
	}
	return fresh
}

func TestBundleIsDraftedAndPublished(t *testing.T) {
	const name, body = "content/docs/e/index.md", "![x](i.svg)\n"
	h := newHistory(t, 0)
	h.write("layouts/page.html", `{{ .Content }}{{ if .BundleType }}{{ (.Resources.Get "i.svg").RelPermalink }}{{ end }}`)
	h.write(name, "---\ndraft: true\n---\n"+body)
	warm := inspect.NewSession(h.options, true)
	defer warm.Close()
	warm.Prepare(h.now)
	for _, draft := range []string{"false", "true", "false"} {
		h.base = maps.Clone(h.files)
		h.write(name, "---\ndraft: "+draft+"\n---\n"+body)
		h.compare(warm)
	}
}

func TestSavedBaselineHoldsOnlyForTheSameFiles(t *testing.T) {
	h := newHistory(t, 0)
	h.write("layouts/page.html", `<a href="{{ readFile "target.txt" }}">x</a>`)
	h.write("target.txt", "/old/")
	saved := filepath.Join(h.options.CacheDir, "hugo", "links", "*")
	past := wire.Request{Overlay: map[string][]byte{}}
	for files, _ := filepath.Glob(saved); files == nil; files, _ = filepath.Glob(saved) {
		h.ask(nil, past) // Nothing is saved while the files are very new.
	}
	dead := func() string {
		findings := h.ask(nil, past).Links.Findings
		return findings[len(findings)-1].Message[:len("/old/")]
	}
	if got := dead(); got != "/old/" {
		t.Errorf("from the saved answer: got %s", got)
	}
	if h.write("target.txt", "/new/"); dead() != "/new/" {
		t.Error("the saved answer outlived a file that a template reads")
	}
}
