//go:build e2e && linux

package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
)

// trustCodexHooks writes what Codex does when the person accepts the hooks.
func trustCodexHooks(m *machine) {
	m.t.Helper()
	ctx, cancel := context.WithTimeout(m.t.Context(), commandTimeout)
	server := m.command(ctx, "codex", "app-server")
	requests, inErr := server.StdinPipe()
	responses, outErr := server.StdoutPipe()
	defer func() { cancel(); _ = server.Wait() }()
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		m.t.Fatal(err)
	}
	fmt.Fprintln(
		requests,
		asText(
			object{"id": 1, "method": "initialize", "params": object{"clientInfo": object{"name": "test", "version": "1"}}},
		),
	)
	fmt.Fprintln(requests, asText(object{"id": 2, "method": "hooks/list", "params": object{"cwds": []string{m.site}}}))
	var response struct {
		Result struct {
			Data []struct {
				Hooks []struct{ Key, CurrentHash string }
			}
		}
	}
	for decoder := json.NewDecoder(responses); len(response.Result.Data) == 0; {
		if err := decoder.Decode(&response); err != nil {
			m.t.Fatal(err)
		}
	}
	for _, hook := range response.Result.Data[0].Hooks {
		m.append(
			filepath.Join(m.home, ".codex/config.toml"),
			fmt.Sprintf("hooks.state.%q.trusted_hash = %q\n", hook.Key, hook.CurrentHash),
		)
	}
}
