package main

import (
	"encoding/json"
	"os"
	"strings"
)

// windowsCorpus is the mix of commands in PowerShell and cmd.
const windowsCorpus = "fixtures/gate-cases-windows.jsonl"

// powerShell times the hook on PowerShell commands, in turns with Bash commands.
func (b *bench) powerShell() {
	b.freshHome()
	dir := b.generateSite(100)
	_, inBash := b.readCorpus()
	content, err := os.ReadFile(windowsCorpus)
	b.fail(err)
	var inPowerShell []string
	for line := range strings.Lines(string(content)) {
		var e struct {
			Args struct{ Command, Shell string }
		}
		if b.fail(json.Unmarshal([]byte(line), &e)); e.Args.Shell == "powershell" {
			inPowerShell = append(inPowerShell, e.Args.Command)
		}
	}
	if b.err != nil {
		return
	}
	var own, bash samples
	for round := range gateRounds {
		time := func(tool string, commands []string) samples {
			hook := b.hook(dir, "PreToolUse", tool, map[string]any{"command": commands[round*len(commands)/gateRounds]})
			hook.statuses = []int{2}
			return samples{b.time(hook)}
		}
		own = append(own, time("PowerShell", inPowerShell)...)
		bash = append(bash, time("Bash", inBash)...)
	}
	b.row("Before-tool hook, PowerShell", own, "the same hook, Bash", bash, "p99 "+format(own.percentile(99)))
}
