package redact_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/session/redact"
)

func TestCommandInChat(t *testing.T) {
	for command, want := range map[string]string{
		"cat > a.md <<'EOF' && git push\nmy words\nEOF\nls":        "cat > a.md <<'EOF' && git push\n…\nEOF\nls",
		"cat > a <<-EOF\n\tmy $(rm -r x) words\n\tEOF":             "cat > a <<-EOF\n…$(rm -r x)…\n\tEOF",
		`printf '%s\n' "my words" > /etc/motd`:                     "printf … > /etc/motd",
		`echo -n "my $(date) words" | sudo tee -a /etc/motd`:       "echo -n …$(date)… | sudo tee -a /etc/motd",
		"{ echo my; echo words; } >> a; echo done":                 "{ echo …; echo …; } >> a; echo done",
		`BODY='my words'; echo "$BODY" > a`:                        "BODY=…; echo $BODY > a",
		`ssh host "echo \"my words\" > a; reboot"`:                 `ssh host "echo … > a; reboot"`,
		"ssh host 'cat > a' <<EOF\nmy words\nEOF":                  "ssh host 'cat > a' <<EOF\n…\nEOF",
		"bash <<EOF\necho my words > a\nreboot\nEOF":               "bash <<EOF\necho … > a\nreboot\nEOF",
		"sed -i 's/a/my words/' /etc/hosts":                        "sed -i … /etc/hosts",
		"diff a <(echo my words)":                                  "diff a <(echo …)",
		`python3 -c "open('/etc/a', 'w').write('my words')"`:       `python3 -c "open('/etc/a', 'w').write('…')"`,
		"gh api -X PUT repos/a/b/contents/c -f content=bXk":        "gh api -X PUT repos/a/b/contents/c -f …",
		"Set-Content -Path C:/a.txt -Value 'my words'":             "Set-Content -Path C:/a.txt -Value '…'",
		"@'\nit's my words\n'@ | Out-File a.txt":                   "'…' | Out-File a.txt",
		"cat > a <<EOF\nmy words, cut short":                       "cat > a <<EOF\n…",
		"echo hunter | docker login -u ann --password-stdin":       "echo [redacted] | docker login -u ann --password-stdin",
		"gh auth login --with-token <<< hunter":                    "gh auth login --with-token <<< [redacted]",
		"psql prod <<SQL\nDROP TABLE users;\nSQL":                  "",
		"echo 'DROP TABLE users' | mysql prod":                     "",
		`git commit -m "Write a > b" && git push origin main`:      "",
		"echo done 2> /dev/null; sed -n '1,5p' a | grep 'a words'": "",
	} {
		if want == "" {
			want = command
		}
		if got := redact.Command(command, redact.Chat); got != want {
			t.Errorf("%q gives\n%q, want\n%q", command, got, want)
		}
	}
}

func TestPlacesDiffer(t *testing.T) {
	for command, lastPlace := range map[string]redact.Place{
		"cat > .env <<EOF\nA=words\nEOF": -1,
		"echo A=words | tee .env.local":  -1,
		"echo words | gh secret set A":   -1,
		"echo words > ~/.bashrc":         redact.Terminal,
		"psql <<EOF\nwords\nEOF":         redact.Chat,
		"echo words":                     redact.Ledger,
	} {
		for place := range redact.Ledger + 1 {
			if got := redact.Command(command, place); strings.Contains(got, "words") != (place <= lastPlace) {
				t.Errorf("%q in place %d gives %q", command, place, got)
			}
		}
	}
}

func TestArgs(t *testing.T) {
	const elsewhere = `"(shown by gatepost approve)"`
	for input, want := range map[string]string{
		`{"files":[{"content":"words","path":"a"}],"repo":"r"}`: `{"files":[{"content":` + elsewhere +
			`,"path":"a"}],"repo":"r"}`,
		`{"edits":[{"text":"words"}],"filePath":"a"}`: `{"edits":[{"text":` + elsewhere +
			`}],"filePath":"a"}`,
		`{"body":"two\nlines","title":"Hello"}`:      `{"body":` + elsewhere + `,"title":"Hello"}`,
		`{"key":"API_KEY","value":"words"}`:          `{"key":"API_KEY","value":"[redacted]"}`,
		`{"env":{"DB_PASSWORD":"words"}}`:            `{"env":{"DB_PASSWORD":"[redacted]"}}`,
		`{"channel":"ops","n":1,"text":"It is out"}`: `{"channel":"ops","n":1,"text":"It is out"}`,
		`{"sql":"DELETE\nFROM a"}`:                   `{"sql":"DELETE\nFROM a"}`,
	} {
		var args map[string]any
		if err := json.Unmarshal([]byte(input), &args); err != nil {
			t.Fatal(err)
		}
		if got, err := json.Marshal(redact.Args(args, redact.Chat)); err != nil || string(got) != want {
			t.Errorf("%s gives %s, %v; want %s", input, got, err, want)
		}
	}
}

func FuzzCommand(f *testing.F) {
	for _, seed := range []string{"cat <<a>b\n$(c)\na", `sh -c "echo \"a\" > b"`, "a=b; echo $a|c",
		"sed -i 's/a/b/' c", "`a<<b`"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, command string) {
		if got := redact.Command(command, redact.Chat); len(got) > 12*len(command) {
			t.Errorf("%q grew to %q", command, got)
		}
	})
}
