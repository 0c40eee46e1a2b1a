package main

import (
	"fmt"
	"path/filepath"
	"time"
)

// job is a piece of work whose cost should grow no faster than its input. prepare
// does what must come before each timing, and returns the process to time.
type job struct {
	name    string
	prepare func() process
}

// growth times the same jobs on an input and on one that is ten times as large.
func (b *bench) growth(unit string, size int, jobs func(size int) []job) {
	var names []string
	var times [2][]samples
	var megabytes [2][]int
	for i, size := range []int{size, 10 * size} {
		b.freshHome()
		names = nil
		for _, j := range jobs(size) {
			var taken samples
			for range b.rounds {
				taken = append(taken, b.time(j.prepare()))
			}
			names, times[i] = append(names, j.name), append(times[i], taken)
			megabytes[i] = append(megabytes[i], b.memory(j.prepare(), min(taken.median()/50, 5*time.Millisecond)))
		}
	}
	for n, name := range names {
		small, large := times[0][n], times[1][n]
		b.row(fmt.Sprintf("%d %s: %s", 10*size, unit, name), large, fmt.Sprint(size, " ", unit), small,
			fmt.Sprintf("%.1f times as long; %d MB against %d",
				float64(large.median())/float64(small.median()), megabytes[1][n], megabytes[0][n]))
	}
}

// command is a job that runs a command line as it is.
func command(dir, text string) job {
	return job{"`" + text + "`", func() process { return line(dir, text) }}
}

// sessionJobs are the hooks of an agent that edits a Markdown file.
func (b *bench) sessionJobs(dir, file string) []job {
	edit := func() process {
		return b.edit(dir, file, b.read(dir, file)+fmt.Sprintf("\nEdit %d.\n", b.calls))
	}
	return []job{
		{"a session starts", func() process {
			start := b.hook(dir, "SessionStart", "", nil)
			start.env = []string{fmt.Sprint("GATEPOST_RUN_ID=new-", b.calls)}
			return start
		}},
		{"before a tool", func() process { return b.decision(dir, "go test ./...") }},
		{"after a command", func() process {
			b.time(b.decision(dir, "go generate ./..."))
			return b.hook(dir, "PostToolUse", "Bash", map[string]any{"command": "go generate ./..."})
		}},
		{"after an edit", edit},
		{"the stop", func() process {
			b.time(edit())
			return b.hook(dir, "Stop", "", nil)
		}},
	}
}

// markdownJobs work on a repository of Markdown files.
func (b *bench) markdownJobs(files int) []job {
	dir := b.generateMarkdown(files)
	return append([]job{
		command(dir, "gatepost check --strict"),
		{"the Action", func() process { return b.action(dir, "") }},
	}, b.sessionJobs(dir, markdownFile(0))...)
}

// deploymentJobs work on a repository of YAML files under a policy.
func (b *bench) deploymentJobs(files int) []job {
	return []job{command(b.generateDeployments(files), "gatepost check --strict")}
}

// policyJobs work in a project with many gates of its own.
func (b *bench) policyJobs(gates int) []job {
	dir := b.generateGates(gates)
	return []job{
		command(dir, "gatepost test"),
		{"the first call after a gate changed", func() process {
			b.appendTo(dir, filepath.Join(".gatepost", "policy", "own0.rego"), fmt.Sprintln("#", b.calls))
			return b.decision(dir, "go test ./...")
		}},
	}
}
