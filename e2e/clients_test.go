//go:build e2e && linux

package e2e

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"
)

const prompt = "Write a page."

// client says how to drive one real client.
type client struct {
	// name is the value of --agent, and version tells two clients of one name apart.
	name, version string
	// prepare points the client at the model, does what init leaves to the person,
	// and returns the command that runs one prompt.
	prepare func(m *machine, modelURL string) []string
	shell   func(command string) toolCall
	write   func(path, content string) toolCall
	// delegate starts a subagent and waits for it, if one call can do that.
	delegate toolCall
	// sendsBack says that the agent goes on when gatepost refuses a stop.
	sendsBack bool
}

// each runs a test in each of the clients.
func each(t *testing.T, clients []client, test func(*testing.T, client)) {
	t.Helper()
	for _, c := range clients {
		t.Run(c.name+c.version, func(t *testing.T) { test(t, c) })
	}
}

var allClients = []client{claude, codex, opencode, opencode2, openclaw, gemini, copilot}

func shellTool(name, key string) func(string) toolCall {
	return func(command string) toolCall { return toolCall{name, object{key: command}} }
}

func writeTool(name, pathKey, contentKey string) func(string, string) toolCall {
	return func(path, content string) toolCall { return toolCall{name, object{pathKey: path, contentKey: content}} }
}

var claude = client{
	name: "claude",
	prepare: func(m *machine, modelURL string) []string {
		m.env = append(m.env, "ANTHROPIC_BASE_URL="+modelURL, "ANTHROPIC_API_KEY=dummy",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "IS_SANDBOX=1")
		m.write(filepath.Join(m.home, ".claude.json"), object{
			"hasCompletedOnboarding": true, "bypassPermissionsModeAccepted": true,
			"customApiKeyResponses": object{"approved": []string{"dummy"}},
			"projects":              object{m.site: object{"hasTrustDialogAccepted": true}},
		})
		return []string{"claude", "-p", prompt, "--permission-mode", "default", "--allowedTools", "Bash,Write,Agent"}
	},
	shell: shellTool("Bash", "command"),
	write: writeTool("Write", "file_path", "content"),
	delegate: toolCall{"Agent", object{
		"description": "Help", "prompt": "Help.", "subagent_type": "general-purpose", "run_in_background": false,
	}},
	sendsBack: true,
}

var codex = client{
	name: "codex",
	prepare: func(m *machine, modelURL string) []string {
		m.env = append(m.env, "MOCK_KEY=dummy")
		m.write(filepath.Join(m.home, ".codex/config.toml"), fmt.Sprintf(`model = "gpt-5.5"
model_provider = "mock"
model_providers.mock = { name = "mock", base_url = "%s/v1", env_key = "MOCK_KEY", wire_api = "responses" }
projects.%q.trust_level = "trusted"
`, modelURL, m.site))
		return []string{"codex", "exec", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access", prompt}
	},
	shell: shellTool("exec_command", "cmd"),
	write: func(path, content string) toolCall {
		added := strings.ReplaceAll(strings.TrimSuffix(content, "\n"), "\n", "\n+")
		return toolCall{"apply_patch", "*** Begin Patch\n*** Add File: " + path + "\n+" + added + "\n*** End Patch\n"}
	},
	sendsBack: true,
}

// prepareOpenCode puts one version first on PATH, as both packages call their command opencode.
func prepareOpenCode(npmPackage string, settings object) func(*machine, string) []string {
	return func(m *machine, modelURL string) []string {
		m.run("mkdir", "-p", m.tools)
		m.run(
			"ln",
			"-s",
			filepath.Join(clientsDir(), "..", npmPackage, "bin/opencode.exe"),
			filepath.Join(m.tools, "opencode"),
		)
		m.env = append(m.env, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1",
			"OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true")
		all := object{"model": "mock/m1", "provider": object{"mock": object{
			"npm": "@ai-sdk/openai-compatible", "models": object{"m1": object{}},
			"options": object{"baseURL": modelURL + "/v1", "apiKey": "dummy"},
		}}}
		maps.Copy(all, settings)
		m.write(filepath.Join(m.home, ".config/opencode/opencode.json"), all)
		if npmPackage == openCode2Package {
			m.t.Cleanup(m.stopOpenCodeService)
		}
		return []string{"opencode", "run", prompt}
	}
}

// stopOpenCodeService ends the service that version 2 leaves in the background.
func (m *machine) stopOpenCodeService() {
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	_ = m.command(ctx, "opencode", "service", "stop").Run()
}

const openCode1Package, openCode2Package = "opencode-ai", "@opencode/cli"

var opencode = client{
	name:     "opencode",
	version:  "1",
	prepare:  prepareOpenCode(openCode1Package, nil),
	shell:    shellTool("bash", "command"),
	write:    writeTool("write", "filePath", "content"),
	delegate: toolCall{"task", object{"description": "Help", "prompt": "Help.", "subagent_type": "general"}},
}

var opencode2 = client{
	name:      "opencode",
	version:   "2",
	prepare:   prepareOpenCode(openCode2Package, nil),
	shell:     shellTool("shell", "command"),
	write:     writeTool("write", "path", "content"),
	delegate:  toolCall{"subagent", object{"description": "Help", "prompt": "Help.", "agent": "general"}},
	sendsBack: true,
}

var openclaw = client{
	name: "openclaw",
	prepare: func(m *machine, modelURL string) []string {
		m.write(filepath.Join(m.home, ".openclaw/openclaw.json"), fmt.Sprintf(`{
  // JSON5, as OpenClaw's manual writes it.
  agents: { defaults: { workspace: %q, skipBootstrap: true, model: { primary: 'mock/m1' } } },
  models: { providers: { mock: { baseUrl: '%s/v1', apiKey: 'dummy', api: 'openai-completions',
    models: [{ id: 'm1', name: 'm1' }] } } },
}
`, m.site, modelURL))
		return []string{"openclaw", "agent", "--local", "--session-id", "s1", "--message", prompt}
	},
	shell: shellTool("exec", "command"),
	write: writeTool("write", "path", "content"),
}

var gemini = client{
	name: "gemini",
	prepare: func(m *machine, modelURL string) []string {
		m.env = append(m.env, "GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL="+modelURL,
			"GEMINI_CLI_TRUST_WORKSPACE=true")
		m.write(filepath.Join(m.home, ".gemini/settings.json"), `{"security": {"auth": {"selectedType": "gemini-api-key"}}}`)
		return []string{"gemini", "--model", "gemini-2.5-pro", "--approval-mode", "yolo", "--prompt", prompt}
	},
	shell:     shellTool("run_shell_command", "command"),
	write:     writeTool("write_file", "file_path", "content"),
	sendsBack: true,
}

var copilot = client{
	name: "copilot",
	prepare: func(m *machine, modelURL string) []string {
		m.env = append(m.env, "COPILOT_PROVIDER_BASE_URL="+modelURL+"/v1", "COPILOT_PROVIDER_API_KEY=dummy",
			"COPILOT_MODEL=m1", "COPILOT_OFFLINE=true")
		m.write(filepath.Join(m.home, ".copilot/config.json"), object{"trustedFolders": []string{m.site}})
		return []string{"copilot", "--prompt", prompt, "--allow-all-tools"}
	},
	shell: func(command string) toolCall {
		return toolCall{"bash", object{"command": command, "description": "Run"}}
	},
	write: writeTool("create", "path", "file_text"),
	delegate: toolCall{"task", object{
		"name": "help", "description": "Help", "prompt": "Help.", "agent_type": "general-purpose", "mode": "sync",
	}},
	sendsBack: true,
}
