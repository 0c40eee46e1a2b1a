package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
)

// MaxObjectBytes is the size of the largest file that is read from a commit.
const MaxObjectBytes = 256 << 20

// objects reads any number of objects through one git process.
type objects struct {
	repo *Repo

	mu      sync.Mutex
	process *exec.Cmd
	ask     io.Writer
	answer  *bufio.Reader
}

// read returns the id and content of the object that revision names.
func (o *objects) read(revision string) (id string, content []byte, err error) {
	if strings.ContainsAny(revision, "\r\n") {
		return "", nil, fmt.Errorf("%q names no git object", revision)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.process == nil {
		if err := o.start(); err != nil {
			return "", nil, err
		}
	}
	if id, content, err = o.exchange(revision); err != nil {
		o.stop() // Part of the answer may be unread.
		return "", nil, fmt.Errorf("read git object %s: %w", revision, err)
	}
	return id, content, nil
}

func (o *objects) exchange(revision string) (id string, content []byte, err error) {
	if _, err := fmt.Fprintln(o.ask, revision); err != nil {
		return "", nil, err
	}
	header, err := o.answer.ReadString('\n')
	if err != nil {
		return "", nil, err
	}
	words := strings.Fields(header) // The id, type and size, or the revision and "missing".
	size, err := strconv.Atoi(words[len(words)-1])
	if err != nil {
		return "", nil, fmt.Errorf("it is %s in this clone", words[len(words)-1])
	}
	if size > MaxObjectBytes {
		return "", nil, fmt.Errorf("it is larger than the limit of %d MiB", MaxObjectBytes>>20)
	}
	content = make([]byte, size+len("\n"))
	_, err = io.ReadFull(o.answer, content)
	return words[0], content[:size], err
}

func (o *objects) start() error {
	process, err := o.repo.command(context.Background(), "cat-file", "--batch")
	if err != nil {
		return err
	}
	if o.ask, err = process.StdinPipe(); err != nil {
		return err
	}
	output, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	o.process, o.answer = process, bufio.NewReader(output)
	return nil
}

func (o *objects) stop() {
	if o.process != nil {
		_ = o.process.Process.Kill()
		_ = o.process.Wait()
		o.process = nil
	}
}

func (o *objects) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.stop()
}
