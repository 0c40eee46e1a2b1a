package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// bench holds what all measurements share. After the first error it runs and
// prints nothing more, so that a program that failed is never timed as fast.
type bench struct {
	scratch string
	// rounds is how often sites and links are timed.
	rounds int
	// home is the HOME of the programs, which gives each group a clean state.
	home string
	// session is the id of the hooks' session. By default each project has one.
	session string
	calls   int
	err     error
}

func (b *bench) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

func (b *bench) folder() string {
	dir, err := os.MkdirTemp(b.scratch, "")
	b.fail(err)
	return dir
}

// freshHome forgets all state and caches, which also ends a warm Hugo.
func (b *bench) freshHome() {
	if b.home != "" {
		b.fail(os.RemoveAll(b.home))
	}
	b.home = b.folder()
}

func (b *bench) write(name, content string) {
	b.fail(os.MkdirAll(filepath.Dir(name), 0o755))
	b.fail(os.WriteFile(name, []byte(content), 0o644))
}

// process is one program to time.
type process struct {
	dir, stdin string
	argv, env  []string
	// statuses are the exit statuses besides 0 that mean it did its work.
	statuses []int
	// silent is set for a hook that must have no objection.
	silent bool
}

// line is the process for a command line without quotes.
func line(dir, text string) process { return process{dir: dir, argv: strings.Fields(text)} }

func (b *bench) command(p process) *exec.Cmd {
	command := exec.Command(p.argv[0], p.argv[1:]...)
	command.Dir, command.Stdin = p.dir, strings.NewReader(p.stdin)
	command.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + b.home}, p.env...)
	return command
}

// run returns a process's wall time and output.
func (b *bench) run(p process) (time.Duration, string) {
	if b.err != nil {
		return 0, ""
	}
	var output bytes.Buffer
	command := b.command(p)
	command.Stdout, command.Stderr = &output, &output
	start := time.Now()
	err := command.Run()
	elapsed := time.Since(start)
	if err != nil && !slices.Contains(p.statuses, command.ProcessState.ExitCode()) {
		b.fail(fmt.Errorf("%v: %w\n%.2000s", p.argv, err, output.String()))
	}
	if p.silent && output.Len() > 0 {
		b.fail(fmt.Errorf("%v objected: %.2000s", p.argv, output.String()))
	}
	return elapsed, output.String()
}

// time runs the processes one after another and returns their wall time.
func (b *bench) time(processes ...process) (total time.Duration) {
	for _, p := range processes {
		elapsed, _ := b.run(p)
		total += elapsed
	}
	return total
}

// hook returns a Claude Code hook call. A call's two hooks share an id.
func (b *bench) hook(dir, event, tool string, input map[string]any) process {
	if event != "PostToolUse" {
		b.calls++
	}
	payload, err := json.Marshal(map[string]any{
		"session_id": cmp.Or(b.session, filepath.Base(dir)), "cwd": dir, "hook_event_name": event,
		"tool_name": tool, "tool_input": input, "tool_use_id": fmt.Sprint("call", b.calls),
	})
	b.fail(err)
	return process{dir: dir, stdin: string(payload), argv: []string{"gatepost", "hook", "--agent", "claude"}}
}

type samples []time.Duration

func (s samples) percentile(p int) time.Duration {
	if len(s) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(s))[len(s)*p/100]
}

func (s samples) median() time.Duration { return s.percentile(50) }

func (b *bench) row(work string, own samples, peer string, theirs samples, notes string) {
	if b.err != nil {
		return
	}
	comparison := "| |"
	if len(theirs) > 0 {
		speedUp := float64(theirs.median()) / float64(own.median())
		comparison = fmt.Sprintf("%s | %s | %.2fx", peer, format(theirs.median()), speedUp)
	}
	fmt.Printf("| %s | %s | %s | %s |\n", work, format(own.median()), comparison, notes)
}

func format(d time.Duration) string {
	switch milliseconds := float64(d) / float64(time.Millisecond); {
	case d >= time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	case milliseconds >= 100:
		return fmt.Sprintf("%.0f ms", milliseconds)
	default:
		return fmt.Sprintf("%.1f ms", milliseconds)
	}
}
