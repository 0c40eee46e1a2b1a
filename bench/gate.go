package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	// corpus is the mix of commands, of which about half are stopped.
	corpus      = "fixtures/gate-cases.jsonl"
	gateRounds  = 300
	streamTimes = 10
)

func (b *bench) gate() {
	b.freshHome()
	dir := b.generateSite(100)
	lines, commands := b.readCorpus()
	if b.err != nil {
		return
	}
	policy := filepath.Join(b.folder(), "policy.rego")
	b.write(policy, "package p\nallow if input.tool_name == \"Read\"\n")
	read := map[string]any{"file_path": filepath.Join(dir, "hugo.toml")}
	unmatched := map[string]any{"file_path": filepath.Join(dir, "README.md"), "content": "text"}

	var before, safetyNet, opa, afterRead, afterUnmatched, empty samples
	megabytes := 0
	for round := range gateRounds {
		input := map[string]any{"command": commands[round*len(commands)/gateRounds]}
		hook := b.hook(dir, "PreToolUse", "Bash", input)
		hook.statuses = []int{2}
		before = append(before, b.time(hook))
		safetyNet = append(
			safetyNet,
			b.time(process{dir: dir, stdin: hook.stdin, argv: []string{"cc-safety-net", "hook", "--claude-code"}}),
		)
		opa = append(
			opa,
			b.time(process{stdin: hook.stdin, argv: []string{"opa", "eval", "-I", "-d", policy, "data.p.allow"}}),
		)
		b.calls++
		afterRead = append(afterRead, b.time(b.hook(dir, "PostToolUse", "Read", read)))
		afterUnmatched = append(afterUnmatched, b.time(b.hook(dir, "PostToolUse", "Write", unmatched)))
		empty = append(empty, b.time(process{argv: []string{"empty"}}))
		if round%10 == 0 {
			megabytes = max(megabytes, b.memory(b.hook(dir, "PreToolUse", "Bash", input), 0))
		}
	}
	b.row(
		"Before-tool hook",
		before,
		"cc-safety-net",
		safetyNet,
		fmt.Sprintf("p99 %s; %d MB", format(before.percentile(99)), megabytes),
	)
	b.row("Before-tool hook", before, "`opa eval`, one line", opa, "")
	b.row("Hook after a read", afterRead, "empty Go program", empty, "")
	b.row("Hook after an unmatched file", afterUnmatched, "empty Go program", empty, "")

	stream := process{
		dir:      dir,
		stdin:    strings.Repeat(strings.Join(lines, "\n")+"\n", streamTimes),
		argv:     []string{"gatepost", "gate"},
		statuses: []int{1},
	}
	times := samples{b.time(stream), b.time(stream), b.time(stream)}
	events := len(lines) * streamTimes
	b.row(
		fmt.Sprintf("`gate`, %d events", events),
		times,
		"",
		nil,
		fmt.Sprintf("%.0f a second", float64(events)/times.median().Seconds()),
	)
}

// readCorpus returns the corpus as events, and its shell commands.
func (b *bench) readCorpus() (events, commands []string) {
	content, err := os.ReadFile(corpus)
	b.fail(err)
	for line := range strings.Lines(string(content)) {
		var e struct {
			Event string         `json:"event"`
			Tool  string         `json:"tool"`
			Args  map[string]any `json:"args"`
		}
		b.fail(json.Unmarshal([]byte(line), &e))
		e.Event = "before_tool"
		encoded, err := json.Marshal(e)
		b.fail(err)
		events = append(events, string(encoded))
		if command, isShell := e.Args["command"].(string); isShell {
			commands = append(commands, command)
		}
	}
	return events, commands
}
