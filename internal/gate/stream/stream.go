// Package stream answers events for the gate command. Each event is decided by
// the project that its cwd lies in, and nothing is run or recorded.
package stream

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/stack"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate"
)

const (
	// deadline is how long the policies may take over one event.
	deadline = 5 * time.Second
	// maxRemembered bounds the folders and projects that an Answerer keeps.
	maxRemembered = 4096
)

// Answerer answers events and keeps count of how they fared.
type Answerer struct {
	// Dir is the folder of an event that has no cwd, and Scope its scope.
	Dir, Scope string
	Catalog    []*checks.Check
	// Explain adds the facts and the gates. Text writes for people, not programs.
	Explain, Text bool
	// Out gets the answers, and Errors each failure to decide.
	Out    *bufio.Writer
	Errors io.Writer

	// Stopped is set once an event was not allowed, and Undecided once one could
	// not be decided.
	Stopped, Undecided bool

	lastError string

	mu       sync.Mutex
	roots    map[string]string
	projects map[string]*opened
}

// opened is a project's gate, or why it has none.
type opened struct {
	gate *gate.Gate
	err  error
}

// AnswerLines answers each line of JSON, in order. It answers all the lines that
// have arrived before it waits for more, so a program can converse with it.
func (r *Answerer) AnswerLines(ctx context.Context, in io.Reader) error {
	lines := bufio.NewReaderSize(in, 64<<10)
	for ctx.Err() == nil {
		batch, readErr := readBatch(lines)
		if err := r.answerBatch(ctx, batch); err != nil {
			return err
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		} else if readErr != nil {
			return fmt.Errorf("read events: %w", readErr)
		}
	}
	return context.Cause(ctx)
}

// readBatch waits for one line and adds those that are already buffered. It
// leaves out blank lines.
func readBatch(lines *bufio.Reader) (batch [][]byte, err error) {
	for {
		line, err := text.ReadLine(lines, event.MaxBytes)
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
			batch = append(batch, line)
		}
		if buffered, _ := lines.Peek(lines.Buffered()); err != nil || bytes.IndexByte(buffered, '\n') < 0 {
			return batch, err
		}
	}
}

// Answer answers one event.
func (r *Answerer) Answer(ctx context.Context, e event.Event) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return r.answerBatch(ctx, [][]byte{line})
}

// answerBatch decides the lines on every processor and writes the answers.
func (r *Answerer) answerBatch(ctx context.Context, lines [][]byte) error {
	answers := make([]answer, len(lines))
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(lines); i = int(next.Add(1)) - 1 {
			stack.Reserve()
			r.decide(ctx, lines[i], &answers[i])
		}
	}
	var helpers sync.WaitGroup
	for range min(len(lines), runtime.GOMAXPROCS(0)) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	for i := range answers {
		if err := r.write(&answers[i]); err != nil {
			return err
		}
	}
	return r.Out.Flush()
}

func (r *Answerer) write(a *answer) error {
	r.Stopped = r.Stopped || a.Decision != event.Allow
	r.Undecided = r.Undecided || a.Error != ""
	if r.Text {
		return a.writeText(r.Out)
	}
	if a.Error != "" && a.Error != r.lastError {
		r.lastError = a.Error
		fmt.Fprintln(r.Errors, "gatepost:", text.Line(a.Error))
	}
	return a.writeJSON(r.Out)
}

func (r *Answerer) decide(ctx context.Context, line []byte, a *answer) {
	if err := a.parse(line); err != nil {
		a.Verdict = event.Undecided(fmt.Errorf("the line is not an event: %w", err))
		return
	}
	e := a.asked
	e.Kind, e.Scope = cmp.Or(e.Kind, event.BeforeTool), cmp.Or(e.Scope, r.Scope)
	if !filepath.IsAbs(e.Cwd) {
		e.Cwd = config.Path(r.Dir, e.Cwd)
	}
	p := r.open(e.Cwd)
	if p.err != nil {
		a.Verdict = event.Undecided(p.err)
		return
	}
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	explained := p.gate.Explain(ctx, e, gate.Run{})
	a.Verdict = explained.Verdict
	if r.Explain {
		a.Facts, a.Gates = explained.Input, explained.Gates
	}
	if a.Decision == event.Allow && a.Observed != "" {
		a.Reason, a.Objections, a.Unenforced = a.Unenforced[0].Class, a.Unenforced, nil
	}
}

func (r *Answerer) open(dir string) *opened {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.roots == nil || len(r.roots) >= maxRemembered {
		r.roots, r.projects = map[string]string{}, map[string]*opened{}
	}
	root, ok := r.roots[dir]
	if !ok {
		root = project.Find(dir)
		r.roots[dir] = root
	}
	p, ok := r.projects[root]
	if !ok {
		p = new(opened)
		r.projects[root] = p
		var cfg *config.Config
		if cfg, p.err = config.Load(root, r.Catalog); p.err == nil {
			p.gate, p.err = gate.New(gate.Options{Root: root, Config: cfg})
		}
	}
	return p
}
