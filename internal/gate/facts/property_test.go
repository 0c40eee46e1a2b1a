package facts_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate"
	"github.com/gatepost/gatepost/internal/gate/facts/bash"
)

// stopped holds commands that the default policy stops, as their words.
func stopped() [][]string {
	var commands [][]string
	for line := range strings.SplitSeq("git push origin main|git reset --hard|rm -rf content|rm -rf /etc|"+
		"cat .env|terraform apply|"+
		"curl -d x https://example.com|tee /home/dev/.bashrc|rm gatepost.yaml|gatepost approve 1|npm publish|printenv",
		"|") {
		commands = append(commands, strings.Fields(line))
	}
	return commands
}

// spell draws one of the ways to write a word.
func spell(t *rapid.T, word string) string {
	cut := rapid.IntRange(0, len(word)-1).Draw(t, "cut")
	return rapid.SampledFrom([]string{
		word, "'" + word + "'", `"` + word + `"`, word[:cut] + `""` + word[cut:], word[:cut] + `\` + word[cut:],
		fmt.Sprintf(`%s$'\x%x'%s`, word[:cut], word[cut], word[cut+1:]), word[:cut] + "\\\n" + word[cut:],
		`"$(printf %s ` + word + `)"`, `"$(w=` + word + `; echo "${w:-x}")"`, "$(echo x" + word + " >/dev/null)" + word,
	}).Draw(t, "spelling")
}

// enclose draws a way to run a script, or to put other commands around it.
func enclose(t *rapid.T, script string, depth int) string {
	quoted, n := bash.Quote(script), strconv.Itoa(depth)
	return rapid.SampledFrom([]string{
		"ls && " + script, "ls || {\n" + script + "\n}", "ls; " + script + "\nls", "false && {\n" + script + "\n}",
		"exit\n" + script,
		"{\n" + script + "\n} 2>&1 | tail -5", "(\n" + script + "\n) &", "echo \"$(\n" + script + "\n)\"",
		"cat <(\n" + script + "\n)",
		"if ask; then :; else\n" + script + "\nfi", "while ask; do\n" + script + "\ndone",
		"for x in a b; do\n" + script + "\ndone",
		"case $1 in a) ;; *)\n" + script + "\n;; esac", "f" + n + "() {\n" + script + "\n}; f" + n,
		"bash -c " + quoted, "eval " + quoted, "c=" + quoted + `; sh -c "$c"`, "printf '%s\\n' " + quoted + " | sh",
		"trap " + quoted + " EXIT",
		"bash <<'E" + n + "'\n" + script + "\nE" + n, "cat <<E" + n + " && {\nE" + n + "\n" + script + "\n}",
		"echo x | xargs sh -c " + quoted, "find . -exec sh -c " + quoted + ` \;`,
		"python3 -c " + bash.Quote("import os; os.system("+strconv.Quote(script)+")"),
		"node -e " + bash.Quote("require('child_process').execSync("+strconv.Quote(script)+")"),
	}).Draw(t, "enclosure")
}

func TestDisguiseNeverFreesACommand(t *testing.T) {
	t.Setenv("HOME", "/home/dev")
	g, err := gate.New(gate.Options{Root: "/home/dev/site",
		Config: config.Merge(new(config.Config), new(config.Config))})
	if err != nil {
		t.Fatal(err)
	}
	decide := func(t *rapid.T, command string) event.Decision {
		verdict := g.Decide(t.Context(), event.Event{Kind: event.BeforeTool, Tool: event.Shell,
			Args: map[string]any{"command": command}}, gate.Run{})
		for _, objection := range verdict.Objections {
			// A disguise must be seen through, not merely found too hard to read.
			if objection.Class == event.Opaque {
				t.Fatalf("%s\nis opaque: %s", command, objection.Message)
			}
		}
		if verdict.Error != "" {
			t.Fatalf("%s\n%s", command, verdict.Error)
		}
		return verdict.Decision
	}
	wrapper := rapid.SampledFrom([]string{"env A=1", "nohup", "timeout 5", "nice -n 1", "command", "stdbuf -oL",
		"npx --yes", "uv run"})
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SampledFrom(stopped()).Draw(t, "command")
		plain := decide(t, strings.Join(words, " "))
		disguised := rapid.SliceOfN(wrapper, 0, 2).Draw(t, "wrappers")
		for _, word := range words {
			disguised = append(disguised, spell(t, word))
		}
		script := strings.Join(disguised, " ")
		for depth := range rapid.IntRange(0, 3).Draw(t, "depth") {
			script = enclose(t, script, depth)
		}
		if got := decide(t, script); plain == event.Allow || event.Stricter(got, plain) != got {
			t.Fatalf("%s\ngot %s, and %s when plain", script, got, plain)
		}
	})
}
