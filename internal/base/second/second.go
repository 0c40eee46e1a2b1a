// Package second reaches gatepost-hugo, the second program. It holds the
// libraries whose initialisers would slow the start of every hook.
package second

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gatepost/gatepost/internal/base/proc"
	"github.com/gatepost/gatepost/internal/base/version"
)

// Name is the program's name.
const Name = "gatepost-hugo"

// Path returns where the program is: beside this one, else on PATH.
func Path() (string, error) {
	if self, err := os.Executable(); err == nil {
		resolved, _ := filepath.EvalSymlinks(self)
		for _, name := range []string{self, resolved} {
			if found, err := exec.LookPath(filepath.Join(filepath.Dir(name), Name)); err == nil &&
				filepath.IsAbs(found) {
				return found, nil
			}
		}
	}
	found, err := exec.LookPath(Name)
	if err != nil {
		return "", fmt.Errorf("%s is neither beside gatepost nor on PATH; install the two together", Name)
	}
	return found, nil
}

// Job is something that the program does once and then exits. Its name is the
// first argument and gatepost's version the second. The request and the response
// are JSON on the standard streams.
type Job[Request, Response any] string

const maxResponseBytes = 1 << 30

// reply is a response, or why there is none.
type reply[Response any] struct {
	Response Response
	Error    string
}

// Ask starts the program and returns its response.
func (j Job[Request, Response]) Ask(ctx context.Context, request Request) (Response, error) {
	var answer reply[Response]
	program, err := Path()
	if err != nil {
		return answer.Response, err
	}
	input, err := json.Marshal(request)
	if err != nil {
		return answer.Response, err
	}
	result, err := proc.Run(ctx, proc.Spec{
		Argv: []string{program, string(j), version.Version}, Stdin: bytes.NewReader(input), MaxOutput: maxResponseBytes,
		Env: []string{"GOGC=800"}, // The initialisers then end before the first collection.
	})
	switch {
	case err != nil:
	case result.ExitCode != 0:
		cause, _, _ := strings.Cut(string(result.Stderr), "\n")
		err = errors.New(strings.TrimPrefix(cause, Name+": "))
	case result.Truncated:
		err = fmt.Errorf("the answer of %s is larger than the limit of %d MiB", Name, maxResponseBytes>>20)
	default:
		if err = json.Unmarshal(result.Stdout, &answer); err == nil && answer.Error != "" {
			err = errors.New(answer.Error)
		}
	}
	return answer.Response, err
}

// Handlers holds, in the second program, what does each job.
type Handlers map[string]func(in io.Reader, out io.Writer) error

// Handle makes answer the handler of the job.
func (j Job[Request, Response]) Handle(handlers Handlers, answer func(Request) (Response, error)) {
	handlers[string(j)] = func(in io.Reader, out io.Writer) error {
		var request Request
		if err := json.NewDecoder(in).Decode(&request); err != nil {
			return err
		}
		response, err := answer(request)
		if err != nil {
			return json.NewEncoder(out).Encode(reply[Response]{Error: err.Error()})
		}
		return json.NewEncoder(out).Encode(reply[Response]{Response: response})
	}
}
