package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

const (
	// warmEdits is how many edits of each kind follow the first in each round.
	warmEdits = 4
	peerName  = "hugo + lychee + markdownlint"
	// peersChecks are the checks that do the peers' work. The default rules also look for credentials.
	peersChecks = "hugo.build,links.internal,lint.markdown,frontmatter.valid"
)

// offlineRules are the default rules for a site's pages, less the check that needs the network.
const offlineRules = `after_tool:
  - match: {artifact: "content/**/*.md"}
    checks: [` + peersChecks + `, links.stable, frontmatter.date_matches_schedule]
  - match: {artifact: "**"}
    checks: [diff.clean]
`

// siteTimes holds all that is measured on one site.
type siteTimes struct {
	whole, wholeByDefault            samples
	change, action                   samples
	first, later, added, frontMatter samples
	beforeDeletion, afterDeletion    samples
	firstStop, stop, idleStop        samples
	peerWhole, peerEdit, build       samples
	// megabytes and peerMegabytes are the memory for the whole site.
	megabytes, peerMegabytes int
}

// generatedSites times sites of several sizes, and compares each with the one that has a tenth of its pages.
func (b *bench) generatedSites(sizes []int) {
	bySize := map[int]*siteTimes{}
	for _, pages := range sizes {
		large := b.site(fmt.Sprint(pages, " pages"), b.generateSite(pages))
		bySize[pages] = large
		small := bySize[pages/10]
		if small == nil || b.err != nil {
			continue
		}
		factor := func(of func(*siteTimes) samples) float64 {
			return float64(of(large).median()) / float64(of(small).median())
		}
		fmt.Printf("| %d pages against %d | | | | | later edits %.1fx, a new page %.1fx, first edit %.1fx, "+
			"`ci` %.1fx, stop %.1fx, whole site %.1fx, its memory %.1fx |\n", pages, pages/10,
			factor(func(t *siteTimes) samples { return t.later }),
			factor(func(t *siteTimes) samples { return t.added }),
			factor(func(t *siteTimes) samples { return t.first }),
			factor(func(t *siteTimes) samples { return t.change }),
			factor(func(t *siteTimes) samples { return t.stop }),
			factor(func(t *siteTimes) samples { return t.whole }),
			float64(large.megabytes)/float64(small.megabytes))
	}
}

// site times the offline content checks on one site.
func (b *bench) site(name, dir string) *siteTimes {
	b.freshHome()
	b.time(b.peers(dir, "")[0]) // Hugo keeps the images that it has processed, as it does for a person.
	b.commit(dir)
	t, pages := &siteTimes{}, b.pickPages(dir, warmEdits+2)
	if b.err != nil {
		return t
	}
	byDefault := process{dir: dir, argv: []string{"gatepost", "check", "--offline"}, statuses: []int{1}}
	check := byDefault
	check.argv = slices.Concat(byDefault.argv, []string{"--only", peersChecks})
	for range b.rounds {
		b.cleanSlate(dir)
		t.whole = append(t.whole, b.time(check))
		t.peerWhole = append(t.peerWhole, b.time(b.peers(dir, "content/**/*.md")...))
		b.cleanSlate(dir)
		t.wholeByDefault = append(t.wholeByDefault, b.time(byDefault))

		b.cleanSlate(dir)
		b.appendTo(dir, pages[0], mendedText)
		ci := process{dir: dir, argv: []string{"gatepost", "ci", "--offline", "--base", "HEAD"}}
		t.change = append(t.change, b.time(ci))
		peers := b.peers(dir, pages[0])
		build := b.time(peers[0])
		t.build, t.peerEdit = append(t.build, build), append(t.peerEdit, build+b.time(peers[1:]...))

		b.commit(dir)
		b.freshHome()
		t.action = append(t.action, b.time(b.action(dir, "HEAD~1")))
		b.time(line(dir, "git reset -q HEAD~1"))

		b.cleanSlate(dir)
		b.editSite(t, dir, pages)
	}
	b.cleanSlate(dir)
	t.megabytes = b.memory(check, 5*time.Millisecond)
	t.peerMegabytes = b.memory(b.peers(dir, "")[0], 5*time.Millisecond)
	b.siteRows(name, t)
	return t
}

// editSite times the hooks of an agent that edits a site.
func (b *bench) editSite(t *siteTimes, dir string, pages []string) {
	b.write(filepath.Join(dir, "gatepost.yaml"), offlineRules)
	b.time(process{dir: dir, argv: []string{"gatepost", "trust", "--yes"}})
	t.first = append(t.first, b.editBody(dir, pages[0]))
	t.firstStop = append(t.firstStop, b.time(b.hook(dir, "Stop", "", nil)))
	for _, page := range pages[1 : 1+warmEdits] {
		t.later = append(t.later, b.editBody(dir, page))
	}
	t.stop = append(t.stop, b.time(b.hook(dir, "Stop", "", nil)))
	t.idleStop = append(t.idleStop, b.time(b.hook(dir, "Stop", "", nil)))
	b.time(process{dir: dir, argv: []string{"gatepost", "finish"}}) // It fails unless the stop's verdict was a pass.
	var added string
	for _, page := range pages[1 : 1+warmEdits] {
		t.frontMatter = append(t.frontMatter, b.editFrontMatter(dir, page))
		added = b.newPageBeside(page)
		t.added = append(t.added, b.timeSave(dir, added, newPage))
	}
	for _, page := range pages[1 : 1+warmEdits] {
		t.beforeDeletion = append(t.beforeDeletion, b.editBody(dir, page))
	}
	b.deletePage(dir, pages[1+warmEdits], added)
	for _, page := range pages[1 : 1+warmEdits] {
		t.afterDeletion = append(t.afterDeletion, b.editBody(dir, page))
	}
}

func (b *bench) siteRows(name string, t *siteTimes) {
	b.row(name+": later edits", t.later, peerName, t.peerEdit, "")
	b.row(name+": a front matter edit", t.frontMatter, "the same", t.peerEdit, "")
	b.row(name+": a new page", t.added, "the same", t.peerEdit, "")
	b.row(name+": first edit", t.first, "the same", t.peerEdit, "")
	b.row(name+": `ci`, one page", t.change, "the same", t.peerEdit, "")
	b.row(name+": the Action, one page", t.action, "the same", t.peerEdit, "")
	b.row(name+": whole site", t.whole, "the same, all files", t.peerWhole,
		fmt.Sprintf("%d MB; Hugo alone %d MB", t.megabytes, t.peerMegabytes))
	b.row(name+": whole site, all default checks", t.wholeByDefault, "the same", t.peerWhole, "")
	b.row(name+": first stop", t.firstStop, "hugo", t.build, "")
	b.row(name+": later stop after edits", t.stop, "the same", t.build, "")
	b.row(name+": stop, nothing changed", t.idleStop, "the same", t.build, "")
	b.row(name+": edits after a deletion", t.afterDeletion, "the same edits before it", t.beforeDeletion, "")
}

// pickPages returns pages from all over a site. It passes over those in which a
// broken link is rightly not found, such as stubs whose text is never shown.
func (b *bench) pickPages(dir string, count int) (picked []string) {
	const stride, maxTries = 7919, 100
	pages, err := doublestar.Glob(os.DirFS(dir), "content/**/[^_]*.md")
	b.fail(err)
	b.cleanSlate(dir)
	for try := 1; len(picked) < count && b.err == nil; try++ {
		if try > maxTries || len(pages) == 0 {
			b.fail(fmt.Errorf("too few Markdown pages under %s/content show their text", dir))
			break
		}
		page := pages[try*stride%len(pages)]
		_, answer := b.saveBroken(dir, page, b.read(dir, page))
		if strings.Contains(answer, brokenLink) && !slices.Contains(picked, page) {
			picked = append(picked, page)
		}
	}
	return picked
}

// cleanSlate undoes all edits, forgets all caches and trusts the site.
func (b *bench) cleanSlate(dir string) {
	b.freshHome()
	time.Sleep(2 * time.Second) // A warm process takes a moment to notice and exit.
	b.time(
		process{dir: dir, argv: []string{"git", "reset", "-q", "--hard"}},
		process{dir: dir, argv: []string{"git", "clean", "-qfd"}},
		process{dir: dir, argv: []string{"gatepost", "trust", "--yes"}},
	)
}

func (b *bench) peers(dir, files string) []process {
	out := filepath.Join(b.home, "public")
	return []process{
		{dir: dir, argv: []string{"hugo", "--quiet", "--noBuildLock", "-d", out}},
		{dir: dir, statuses: []int{2}, argv: []string{
			"lychee", "--offline", "--include-fragments", "--no-progress", "--index-files", "index.html",
			"--root-dir", out, out,
		}},
		{dir: dir, statuses: []int{1}, argv: []string{"markdownlint-cli2", files}},
	}
}
