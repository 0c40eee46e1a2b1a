package codex

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/proc"
	"github.com/gatepost/gatepost/internal/base/project"
)

const serverTimeout = 30 * time.Second

// listedHook is a hook as Codex itself sees it.
type listedHook struct {
	Command     string `json:"command"`
	SourcePath  string `json:"sourcePath"`
	TrustStatus string `json:"trustStatus"`
	Enabled     bool   `json:"enabled"`
}

// problems asks Codex, which skips a hook in silence unless the person has
// trusted its exact text.
func problems(ctx context.Context, target agent.Target, file agent.File) []agent.Problem {
	hooks, err := listHooks(ctx, target)
	if err != nil {
		cause := "could not ask Codex whether it trusts the hooks: " + err.Error()
		return []agent.Problem{{Text: cause, Fix: trustStep, Doubt: true}}
	}
	live := 0
	for _, hook := range hooks {
		ours := project.Resolve(hook.SourcePath) == project.Resolve(file.Path) &&
			strings.Contains(hook.Command, " hook --agent codex ")
		if ours && hook.Enabled && (hook.TrustStatus == "trusted" || hook.TrustStatus == "managed") {
			live++
		}
	}
	if skipped := len(file.Hooks) - live; skipped > 0 {
		skips := fmt.Sprintf("Codex skips %d of the %d hooks, which are not trusted or are switched off",
			skipped, len(file.Hooks))
		return []agent.Problem{{Text: skips, Fix: trustStep}}
	}
	return nil
}

func listHooks(ctx context.Context, target agent.Target) ([]listedHook, error) {
	ctx, cancel := context.WithTimeout(ctx, serverTimeout)
	defer cancel()
	server := proc.Command(ctx, "codex", "app-server")
	server.Dir = target.Home
	requests, inErr := server.StdinPipe()
	responses, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := server.Start(); err != nil {
		return nil, err
	}
	defer func() { cancel(); _ = server.Wait() }()

	decoder := json.NewDecoder(responses)
	client := agent.Object{"clientInfo": agent.Object{"name": "gatepost", "version": "1"}}
	if err := request(requests, decoder, "initialize", client, new(any)); err != nil {
		return nil, err
	}
	if _, err := io.WriteString(requests, agent.Object{"method": "initialized"}.Line()); err != nil {
		return nil, err
	}
	var listed struct {
		Data []struct{ Hooks []listedHook }
	}
	err := request(requests, decoder, "hooks/list", agent.Object{"cwds": []string{target.Root}}, &listed)
	if err != nil || len(listed.Data) == 0 {
		return nil, err
	}
	return listed.Data[0].Hooks, nil
}

// request makes one JSON-RPC call, passing over notifications until its answer.
func request(requests io.Writer, responses *json.Decoder, method string, params agent.Object, result any) error {
	call := agent.Object{"id": method, "method": method, "params": params}
	if _, err := io.WriteString(requests, call.Line()); err != nil {
		return err
	}
	for {
		var response struct {
			ID     any
			Result json.RawMessage
			Error  *struct{ Message string }
		}
		switch err := responses.Decode(&response); {
		case err != nil:
			return fmt.Errorf("no answer to %s: %w", method, err)
		case response.ID != method:
		case response.Error != nil:
			return errors.New(response.Error.Message)
		default:
			return json.Unmarshal(response.Result, result)
		}
	}
}
