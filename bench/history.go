package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// historyFiles is the size of the project, which stays the same as its history grows.
const historyFiles = 200

// historyJobs work in a project with a number of commits, of which a tenth are not
// pushed. The present run has made as many calls, after a tenth as many earlier runs.
func (b *bench) historyJobs(size int) []job {
	dir := b.generateMarkdown(historyFiles)
	b.appendTo(dir, "gatepost.yaml", "before_tool:\n  allow: [{push: work}]\n")
	b.commit(dir)
	b.addCommits(dir, size)
	remote := b.folder()
	b.time(
		line(remote, "git init -q --bare"), line(dir, "git remote add origin "+remote),
		line(dir, fmt.Sprintf("git push -q origin work~%d:refs/heads/main", size/10)),
		line(dir, "gatepost trust --yes"),
	)
	b.addRuns(dir, size/10)
	b.addCalls(dir, size)
	return append(b.sessionJobs(dir, markdownFile(0)),
		job{"deciding a push", func() process {
			b.appendTo(dir, markdownFile(0), "\nMore.\n")
			b.commit(dir)
			push := b.decision(dir, "git push origin work")
			push.silent = true
			return push
		}},
		command(dir, "gatepost ci --offline --base origin/main"),
		job{"the Action", func() process { return b.action(dir, "origin/main") }},
		command(dir, "gatepost status"), command(dir, "gatepost log verify"), command(dir, "gatepost undo --list"),
		command(dir, "gatepost report"), command(dir, "gatepost replay"),
	)
}

// addCommits makes the branch work, whose commits each change a file.
func (b *bench) addCommits(dir string, count int) {
	var stream strings.Builder
	for n := range count {
		file := markdownFile(n % historyFiles)
		content := b.read(dir, file) + fmt.Sprintf("\nCommit %d.\n", n)
		fmt.Fprintf(&stream, "commit refs/heads/work\ncommitter bench <bench@example.com> %d +0000\ndata 4\nEdit\n",
			1_700_000_000+n)
		if n == 0 {
			fmt.Fprintf(&stream, "from %s\n", b.commitID(dir, "HEAD"))
		}
		fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", file, len(content), content)
	}
	importer := line(dir, "git fast-import --quiet")
	importer.stdin = stream.String()
	b.time(importer, line(dir, "git switch -q work"))
}

// addRuns plays runs that each edit a file and end.
func (b *bench) addRuns(dir string, count int) {
	for n := range count {
		b.session = fmt.Sprint("earlier-", n)
		file := markdownFile(n % historyFiles)
		b.time(b.hook(dir, "SessionStart", "", nil))
		b.time(b.edit(dir, file, b.read(dir, file)+"\nEdited.\n"))
		b.time(b.hook(dir, "Stop", "", nil), b.hook(dir, "SessionEnd", "", nil))
	}
	b.session = ""
	b.commit(dir)
}

// addCalls plays the calls of one run, of which every fourth is an edit.
func (b *bench) addCalls(dir string, count int) {
	for n := range count {
		file := markdownFile(n / 4 % historyFiles)
		if n%4 == 0 {
			b.time(b.edit(dir, file, b.read(dir, file)+fmt.Sprintf("\nCall %d.\n", n)))
			continue
		}
		input := map[string]any{"command": "grep -n Part " + filepath.ToSlash(file)}
		b.time(b.hook(dir, "PreToolUse", "Bash", input), b.hook(dir, "PostToolUse", "Bash", input))
	}
}
