package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

const (
	// warmEdits is how many edits follow the first in each round.
	warmEdits  = 4
	brokenLink = "/no-such-page/"
	peerName   = "hugo + lychee + markdownlint"
)

// site times the offline content checks on one site.
func (b *bench) site(name, dir string) {
	pages := b.pickPages(dir, b.rounds*(warmEdits+1))
	if b.err != nil {
		return
	}
	check := process{dir: dir, argv: []string{"gatepost", "check", "--offline"}, statuses: []int{1}}
	ci := process{dir: dir, argv: []string{"gatepost", "ci", "--offline", "--base", "HEAD"}}

	var whole, peerWhole, change, first, warm, peerEdit, stop, idleStop, build samples
	for round := range b.rounds {
		pick := func(edit int) string { return pages[round*(warmEdits+1)+edit] }
		b.cleanSlate(dir)
		whole = append(whole, b.time(check))
		peerWhole = append(peerWhole, b.time(b.peers(dir, "content/**/*.md")...))

		b.cleanSlate(dir)
		b.appendTo(dir, pick(0), "\nOne more sentence.\n")
		change = append(change, b.time(ci))
		peerEdit = append(peerEdit, b.time(b.peers(dir, pick(0))...))

		b.cleanSlate(dir)
		first = append(first, b.timeEdit(dir, pick(0)))
		time.Sleep(whole[round]) // An agent's pause, in which the warm process builds the site.
		for edit := range warmEdits {
			warm = append(warm, b.timeEdit(dir, pick(edit+1)))
		}
		stop = append(stop, b.time(b.hook(dir, "Stop", "", nil)))
		idleStop = append(idleStop, b.time(b.hook(dir, "Stop", "", nil)))
		build = append(build, b.time(b.peers(dir, "")[0]))
		b.time(process{dir: dir, argv: []string{"gatepost", "finish"}}) // It fails unless the stop's verdict was a pass.
	}
	b.cleanSlate(dir)
	memory := fmt.Sprintf("%d MB; Hugo alone %d MB", b.memory(check, 5*time.Millisecond), b.memory(b.peers(dir, "")[0], 5*time.Millisecond))
	b.row(name+": later edits", warm, peerName, peerEdit, "")
	b.row(name+": first edit", first, "the same", peerEdit, "")
	b.row(name+": `ci`, one page", change, "the same", peerEdit, "")
	b.row(name+": whole site", whole, "the same, all files", peerWhole, memory)
	b.row(name+": stop after an edit", stop, "hugo", build, "")
	b.row(name+": stop, nothing changed", idleStop, "the same", build, "")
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
		if _, found := b.edit(dir, page); found {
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
			"lychee", "--offline", "--include-fragments", "--no-progress", "--index-files", "index.html", "--root-dir", out, out,
		}},
		{dir: dir, statuses: []int{1}, argv: []string{"markdownlint-cli2", files}},
	}
}

// edit has an agent add a broken link to a page, times the hook after it, and
// has the agent take the link out again.
func (b *bench) edit(dir, page string) (elapsed time.Duration, found bool) {
	const link = "\nSee [this](" + brokenLink + ").\n"
	file := filepath.Join(dir, page)
	input := map[string]any{"file_path": file, "old_string": "", "new_string": link}
	b.time(b.hook(dir, "PreToolUse", "Edit", input))
	original := b.appendTo(dir, page, link)
	elapsed, answer := b.run(b.hook(dir, "PostToolUse", "Edit", input))

	b.time(b.hook(dir, "PreToolUse", "Edit", input))
	b.write(file, original+"\nSee this.\n")
	b.time(b.hook(dir, "PostToolUse", "Edit", input))
	return elapsed, strings.Contains(answer, brokenLink)
}

// timeEdit is edit for a page in which the link must be found.
func (b *bench) timeEdit(dir, page string) time.Duration {
	elapsed, found := b.edit(dir, page)
	if !found {
		b.fail(fmt.Errorf("the broken link in %s was missed", page))
	}
	return elapsed
}

// appendTo adds text to a page and returns what the page held.
func (b *bench) appendTo(dir, page, text string) string {
	content, err := os.ReadFile(filepath.Join(dir, page))
	b.fail(err)
	b.write(filepath.Join(dir, page), string(content)+text)
	return string(content)
}
