package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const (
	brokenLink = "/no-such-page/"
	brokenText = "\nSee [this](" + brokenLink + ").\n"
	mendedText = "\nSee this.\n"
	newPage    = "---\ntitle: Added\ndate: 2024-01-02\n---\n\nText.\n"
)

// edit has an agent write a page, and returns the hook that comes after it.
func (b *bench) edit(dir, page, content string) process {
	file := filepath.Join(dir, page)
	input := map[string]any{"file_path": file, "content": content}
	b.time(b.hook(dir, "PreToolUse", "Write", input))
	b.write(file, content)
	return b.hook(dir, "PostToolUse", "Write", input)
}

// saveBroken times the hook after a page is saved with a broken link at its
// end, and has the agent take the link out again.
func (b *bench) saveBroken(dir, page, content string) (elapsed time.Duration, answer string) {
	elapsed, answer = b.run(b.edit(dir, page, content+brokenText))
	b.time(b.edit(dir, page, content+mendedText))
	return elapsed, answer
}

// timeSave is saveBroken for a page in which the link must be found.
func (b *bench) timeSave(dir, page, content string) time.Duration {
	elapsed, answer := b.saveBroken(dir, page, content)
	if !strings.Contains(answer, brokenLink) {
		b.fail(fmt.Errorf("the broken link in %s was missed; the hook said %q", page, answer))
	}
	return elapsed
}

func (b *bench) read(dir, page string) string {
	content, err := os.ReadFile(filepath.Join(dir, page))
	b.fail(err)
	return string(content)
}

func (b *bench) appendTo(dir, page, text string) {
	b.write(filepath.Join(dir, page), b.read(dir, page)+text)
}

func (b *bench) editBody(dir, page string) time.Duration {
	return b.timeSave(dir, page, b.read(dir, page))
}

var frontMatterStart = regexp.MustCompile(`^(---|\+\+\+)\r?\n`)

func (b *bench) editFrontMatter(dir, page string) time.Duration {
	content := b.read(dir, page)
	key := "reviewed: true\n"
	if strings.HasPrefix(content, "+++") {
		key = "reviewed = true\n"
	}
	if !frontMatterStart.MatchString(content) {
		content = "---\n---\n" + content
	}
	return b.timeSave(dir, page, frontMatterStart.ReplaceAllString(content, "${0}"+key))
}

// newPageBeside names a page beside another, or beside its bundle.
func (b *bench) newPageBeside(beside string) string {
	if strings.HasPrefix(path.Base(beside), "index.") {
		beside = path.Dir(beside)
	}
	return path.Join(path.Dir(beside), fmt.Sprintf("added-%d.md", b.calls))
}

// deletePage has an agent delete the first of the pages without which the site still builds.
func (b *bench) deletePage(dir string, pages ...string) {
	for _, page := range pages {
		input, content := map[string]any{"command": "rm " + page}, b.read(dir, page)
		b.time(b.hook(dir, "PreToolUse", "Bash", input))
		b.fail(os.Remove(filepath.Join(dir, page)))
		if _, answer := b.run(b.hook(dir, "PostToolUse", "Bash", input)); !strings.Contains(answer, "does not build") {
			return
		}
		b.time(b.edit(dir, page, content))
	}
	b.fail(fmt.Errorf("the site needs each of %q to build", pages))
}
