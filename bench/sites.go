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
	warmEdits = 4
	peerName  = "hugo + lychee + markdownlint"
)

// site times the offline content checks on one site.
func (b *bench) site(name, dir string) {
	pages, err := doublestar.Glob(os.DirFS(dir), "content/**/[^_]*.md")
	if b.fail(err); len(pages) == 0 {
		b.fail(fmt.Errorf("%s has no Markdown under content", name))
		return
	}
	check := process{dir: dir, argv: []string{"gatepost", "check", "--offline"}, statuses: []int{1}}
	ci := process{dir: dir, argv: []string{"gatepost", "ci", "--offline", "--base", "HEAD"}}

	var whole, peerWhole, change, first, warm, peerEdit samples
	for round := range b.rounds {
		pick := func(edit int) string { return pages[(round*(warmEdits+1)+edit+1)*7919%len(pages)] }
		b.cleanSlate(dir)
		whole = append(whole, b.time(check))
		peerWhole = append(peerWhole, b.time(b.peers(dir, "content/**/*.md")...))

		b.cleanSlate(dir)
		b.appendTo(dir, pick(0), "\nOne more sentence.\n")
		change = append(change, b.time(ci))
		peerEdit = append(peerEdit, b.time(b.peers(dir, pick(0))...))

		b.cleanSlate(dir)
		first = append(first, b.edit(dir, pick(0)))
		time.Sleep(whole[round]) // An agent's pause, in which the warm process builds the site.
		for edit := range warmEdits {
			warm = append(warm, b.edit(dir, pick(edit+1)))
		}
	}
	b.cleanSlate(dir)
	memory := fmt.Sprintf("%d MB; Hugo alone %d MB", b.memory(check, 5*time.Millisecond), b.memory(b.peers(dir, "")[0], 5*time.Millisecond))
	b.row(name+": later edits", warm, peerName, peerEdit, "")
	b.row(name+": first edit", first, "the same", peerEdit, "")
	b.row(name+": `ci`, one page", change, "the same", peerEdit, "")
	b.row(name+": whole site", whole, "the same, all files", peerWhole, memory)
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

// edit has an agent add a broken link to a page, times the hook that must find
// it, and has the agent take the link out again.
func (b *bench) edit(dir, page string) time.Duration {
	const link = "\nSee [this](/no-such-page/).\n"
	file := filepath.Join(dir, page)
	input := map[string]any{"file_path": file, "old_string": "", "new_string": link}
	b.time(b.hook(dir, "PreToolUse", "Edit", input))
	original := b.appendTo(dir, page, link)
	after := b.hook(dir, "PostToolUse", "Edit", input)
	after.wants = "/no-such-page/"
	elapsed := b.time(after)

	b.time(b.hook(dir, "PreToolUse", "Edit", input))
	b.write(file, original+strings.ReplaceAll(link, "[this](/no-such-page/)", "this"))
	b.time(b.hook(dir, "PostToolUse", "Edit", input))
	return elapsed
}

// appendTo adds text to a page and returns what the page held.
func (b *bench) appendTo(dir, page, text string) string {
	content, err := os.ReadFile(filepath.Join(dir, page))
	b.fail(err)
	b.write(filepath.Join(dir, page), string(content)+text)
	return string(content)
}
