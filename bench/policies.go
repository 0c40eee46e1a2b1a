package main

import (
	"fmt"
	"path/filepath"
)

// gateShapes are the bodies of the generated gates. Each gate has its own name in its body.
var gateShapes = []string{
	"some index, command in input.commands\n\tcommand.argv[0] == \"tool%d\"\n\tnot \"--dry-run\" in command.flags",
	"some index, path in input.paths\n\tstartswith(path.name, \"area%d/\")",
	"some index, request in input.requests\n\tendswith(request.host, \".zone%d.example\")",
}

const gateLayout = `package gatepost.gates.own%d

import data.gatepost.lib.objection

objections contains objection.deny("external_write", index, "not here") if {
	%s
}
`

// generateGates writes a project with gates of its own.
func (b *bench) generateGates(count int) string {
	dir := b.generateSite(100)
	for n := range count {
		body := fmt.Sprintf(gateShapes[n%len(gateShapes)], n)
		b.write(filepath.Join(dir, ".gatepost", "policy", fmt.Sprint("own", n, ".rego")), fmt.Sprintf(gateLayout, n, body))
	}
	return dir
}

// policies times the before-tool hook in projects with gates of their own, against one with none.
func (b *bench) policies() {
	b.freshHome()
	_, commands := b.readCorpus()
	counts := []int{0, 50, 500}
	dirs, times := make([]string, len(counts)), make([]samples, len(counts))
	for i, count := range counts {
		dirs[i] = b.generateGates(count)
	}
	for round := 0; round < gateRounds && b.err == nil; round++ {
		for i, dir := range dirs {
			hook := b.hook(
				dir,
				"PreToolUse",
				"Bash",
				map[string]any{"command": commands[round*len(commands)/gateRounds]},
			)
			hook.statuses = []int{2}
			times[i] = append(times[i], b.time(hook))
		}
	}
	for i := 1; i < len(counts) && b.err == nil; i++ {
		notes := fmt.Sprintf("%.2f times as long; the first call compiles them, in %s",
			float64(times[i].median())/float64(times[0].median()), format(times[i][0]))
		b.row(
			fmt.Sprintf("Before-tool hook, %d gates of your own", counts[i]),
			times[i],
			"none of your own",
			times[0],
			notes,
		)
	}
}
