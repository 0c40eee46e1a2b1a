//go:build unix

package hook_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// In these samples § is a credential, and ¶ a file's content.
var (
	leakyCommands = []string{
		"curl -X POST https://api.netlify.com/build_hooks/§", "curl -d {} https://ci.acme.io/deploy/prj_1/§",
		"curl -su ann:§ -d a https://acme.io", "curl -u §: https://acme.io", "curl -b session=§ https://acme.io",
		"curl -H 'X-Auth-Key: §' https://acme.io", "echo § | docker login -u ann --password-stdin",
		"echo § | gh secret set NAME", "gh auth login --with-token <<< §", "netlify env:set API_KEY §", "vercel -t §",
		"lftp -u ann,§ acme.io", `python3 -c "import requests; requests.post('https://acme.io', auth=('ann', '§'))"`,
		"deployer §", "deployer --any=§", "ANY=§ make", `deployer '{"a": ["§"]}'`, "git push https://acme.io/§/a.git",
		"cat > notes.md <<'EOF'\n¶\n§\nEOF\ntrue", `printf '%s\n' "¶" > /etc/motd`, "echo '¶' | sudo tee /etc/motd",
		`ssh acme.io "echo '¶' >> motd"`, `python3 -c "open('/etc/motd', 'w').write('¶')"`, "sed -i 's/a/¶/' /etc/motd",
		"python3 - <<EOF\nopen('a', 'w').write('¶')\nEOF\ntrue", "TEXT='¶'; echo \"$TEXT\" > a.txt",
		"exec > a.txt; echo '¶'", "f() { echo '¶'; }; f > a.txt", `for l in '¶'; do echo "$l" >> a.txt; done`,
		`perl -e 'open F, ">a.txt"; print F "¶"'`, `awk 'BEGIN{print "¶" > "a.txt"}'`, "sed -i a.txt -e 's/a/¶/'",
		`python3 -c "import json; json.dump(['¶'], open('a.json', 'w'))"`, `yq -i '.a = "¶"' a.yaml`,
		"apply_patch '*** Begin Patch\n*** Add File: a\n+¶\n*** End Patch'", "echo '¶' >& a.txt",
		`printf -v T '¶'; echo "$T" > a.txt`, "curl -d a acme.io/§/a.json",
	}
	leakyTools = map[string][]object{
		"Write":                 {{"file_path": "/etc/motd", "content": "¶ §"}},
		"Edit":                  {{"file_path": "/etc/motd", "old_string": "¶", "new_string": "¶ §"}},
		"WebFetch":              {{"url": "https://acme.io/a?any=§", "prompt": "¶"}},
		"mcp__forge__push_file": {{"path": "a", "content": "¶"}, {"files": []object{{"path": "a", "text": "¶ §"}}}},
		"mcp__drive__upload": {{"name": "a.md", "data": "¶"}, {"key": "a.md", "body": "¶"},
			{"files": object{"a.md": "¶"}}},
		"mcp__host__set_env": {{"key": "API_KEY", "value": "§"}, {"any": object{"§": []string{"§"}}}},
	}
)

func TestNothingStoredOrSentHoldsASecretOrContent(t *testing.T) {
	w := newWorkspace(t)
	var received struct {
		sync.Mutex
		strings.Builder
	}
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		received.Lock()
		defer received.Unlock()
		fmt.Fprintln(&received, request.URL.Path[strings.LastIndexByte(request.URL.Path, '/'):])
		_, _ = io.Copy(&received, request.Body)
		fmt.Fprint(reply, `{"ok": true, "result": {}}`)
	}))
	defer server.Close()
	w.env = append(w.env, "GATEPOST_TELEGRAM_TOKEN=123456:test")
	notifying := func(channel string) {
		w.Write("gatepost.yaml", "notify: {"+channel+"}\n")
		w.trust()
	}

	source := rand.New(rand.NewPCG(5, 6))
	var credentials []string
	plant := func(sample string) string {
		const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
		value := make([]byte, 24)
		for i := range value {
			value[i] = alphabet[source.IntN(len(alphabet))]
		}
		credentials = append(credentials, string(value[4:20]))
		return strings.NewReplacer("§", string(value), "¶", "my private words").Replace(sample)
	}
	pick := func(from ...string) string { return from[source.IntN(len(from))] }
	// The push makes every line a request.
	mixed := func(command string) string {
		command = plant(command) + pick("; ", " && ", "\n") + plant(pick(leakyCommands...))
		return fmt.Sprintf(pick("%s", "(%s)", "if true; then %s; fi", "cd . && %s"), command) + "\ngit push origin main"
	}

	notifying("webhook: {url: " + server.URL + "/hook}")
	for _, command := range leakyCommands {
		call := w.call("Bash", object{"command": mixed(command)})
		w.send("PreToolUse", call)
		if source.IntN(4) == 0 {
			w.send("PostToolUse", call)
		}
	}
	for tool, inputs := range leakyTools {
		for _, input := range inputs {
			w.gatepost(plant(encode(object{
				"session_id": "s1", "cwd": w.cwd, "hook_event_name": "PreToolUse", "tool_name": tool,
				"tool_input": input,
			})), "hook", "--agent", "claude")
		}
	}
	w.gatepost("", "send")
	// A chat takes one message a second.
	notifying("telegram: {chat_id: 1, api_url: " + server.URL + "}")
	w.ask(mixed(leakyCommands[18]))
	w.send("SessionEnd", nil)
	w.gatepost("", "send")

	received.Lock()
	defer received.Unlock()
	places := map[string]string{
		"sent": received.String(), "ledger": w.stored(w.stateDir(), ".jsonl"), "record": w.stored(w.Dir, ".md"),
		"status": w.gatepost("", "status", "s1").stdout, "state": w.stored(w.stateDir(), ""),
	}
	for place, text := range places {
		if !strings.Contains(text, "git push origin main") {
			t.Errorf("%s does not show the action:\n%s", place, text)
		}
		for _, credential := range credentials {
			if at := strings.Index(text, credential); at >= 0 {
				t.Errorf("%s holds a credential: %s", place, text[max(at-200, 0):at+len(credential)])
			}
		}
		// An open request keeps content for the terminal, where the person must read it.
		if at := strings.Index(text, "private words"); at >= 0 && place != "state" {
			t.Errorf("%s holds content: %s", place, text[max(at-200, 0):at])
		}
	}
	if !strings.Contains(places["sent"], "/sendMessage") ||
		strings.Count(places["sent"], "/hook") < len(leakyCommands) {
		t.Errorf("messages are missing:\n%s", places["sent"])
	}
}
