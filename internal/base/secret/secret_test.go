package secret_test

import (
	"encoding/base64"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gatepost/gatepost/internal/base/secret"
)

const (
	alnum = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	hex   = "0123456789abcdef"
	keyID = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
)

// random returns the same made-up text for the same length, so that no
// credential stands in this file.
func random(alphabet string, n int) string {
	source, text := rand.New(rand.NewPCG(7, uint64(n))), make([]byte, n)
	for i := range text {
		text[i] = alphabet[source.IntN(len(alphabet))]
	}
	return string(text)
}

func uuid() string {
	digits := random(hex, 32)
	return strings.Join([]string{digits[:8], digits[8:12], digits[12:16], digits[16:20], digits[20:]}, "-")
}

func webToken(claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "." + encode([]byte(claims)) + "." + random(alnum, 43)
}

func pem(label, body string) string {
	return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----"
}

// credentials maps a text that holds one to its kind. The last 16 bytes of
// each are secret, except in a private key.
func credentials() map[string]string {
	return map[string]string{
		"ghp_" + random(alnum, 36):                                                 "GitHub token",
		"github_pat_" + random(alnum, 22) + "_" + random(alnum, 59):                "GitHub token",
		"glpat-" + random(alnum, 20):                                               "GitLab token",
		"AKIA" + random(keyID, 16):                                                 "AWS access key",
		"AIza" + random(alnum, 35):                                                 "Google API key",
		"xoxb-" + "123456789012-" + random(alnum, 24):                              "Slack token",
		"https://hooks.slack.com/" + "services/T0AB/B0CD/" + random(alnum, 32):     "Slack webhook",
		"sk-ant-" + "api03-" + random(alnum, 93):                                   "Anthropic API key",
		"sk-" + random(alnum, 48):                                                  "API key",
		"sk_live_" + random(alnum, 24):                                             "Stripe key",
		"npm_" + random(alnum, 36):                                                 "npm token",
		"https://api.telegram.org/bot" + "7312345678:AA" + random(alnum, 33):       "Telegram bot token",
		"aws_secret_access_key = " + random(alnum, 40):                             "secret value",
		"MAIL_API_KEY=" + random(alnum, 32):                                        "secret value",
		"MAIL_API_KEY=" + random(hex, 32):                                          "secret value",
		"HEROKU_API_KEY=" + uuid():                                                 "secret value",
		"api_key: " + random(alnum, 30):                                            "secret value",
		"access_token: " + random(hex, 40):                                         "secret value",
		"Authorization: Bearer " + random(alnum, 31):                               "secret value",
		"<apiToken>\n  " + random(alnum, 28):                                       "secret value",
		"MAIL_TOKEN ?= " + random(alnum, 27):                                       "secret value",
		"ENV STRIPE_SECRET " + random(alnum, 26):                                   "secret value",
		"datadog = " + random(hex, 40):                                             "secret value",
		"curl -su ann:" + random(alnum, 22):                                        "password",
		"https://api.netlify.com/" + "build_hooks/" + random(hex, 24):              "Netlify build hook",
		"M" + random(alnum, 25) + "." + random(alnum, 6) + "." + random(alnum, 38): "Discord bot token",
		webToken(`{"sub":"ann","role":"admin"}`):                                   "JSON web token",
		"clientSecret: " + random(alnum, 32):                                       "secret value",
	}
}

func TestFindsCredentialsInAnySurrounding(t *testing.T) {
	for credential, kind := range credentials() {
		for _, around := range [][2]string{
			{"", ""}, {"x = \"", "\"\n"}, {"Use ", " now."}, {`{"a":"b\n`, `"}`}, {"\x1b[31m", "\x1b[0m"},
			{"é\r\n", "\r\n"},
		} {
			text := around[0] + credential + around[1]
			if got := secret.Redact(text); strings.Contains(got, credential[len(credential)-16:]) {
				t.Errorf("Redact(%q) = %q", text, got)
			}
			found := secret.Find(text)
			if len(found) != 1 || found[0].Kind != kind || found[0].End != len(around[0]+credential) {
				t.Errorf("Find(%q) = %v, want one %s", text, found, kind)
			}
		}
	}
}

func TestPrivateKeys(t *testing.T) {
	line := random(alnum, 64)
	key := pem("RSA PRIVATE KEY", line+"\n"+line+"\nab==")
	for name, text := range map[string]string{
		"plain":     key,
		"in JSON":   `{"private_key": "` + strings.ReplaceAll(key, "\n", `\n`) + `"}`,
		"indented":  "key: |\r\n  " + strings.ReplaceAll(key, "\n", "\r\n  "),
		"cut short": key[:120],
		"encrypted": pem("RSA PRIVATE KEY", "Proc-Type: 4,ENCRYPTED\n\n"+line),
		"PGP":       pem("PGP PRIVATE KEY BLOCK", "\n"+line),
	} {
		if found := secret.Find(text); len(found) != 1 || found[0].Kind != "private key" {
			t.Errorf("%s: Find = %v", name, found)
		}
		if got := secret.Redact(text); strings.Contains(got, line[:12]) {
			t.Errorf("%s: Redact = %q", name, got)
		}
	}
}

func TestFindIsQuietOnWhatIsNoCredential(t *testing.T) {
	for _, text := range []string{
		"AKIA" + "IOSFODNN7EXAMPLE",
		"ghp_" + strings.Repeat("x", 36),
		"ghp_" + strings.Repeat("0", 36),
		"sk-ant-" + "your-api-key-goes-in-this-very-place",
		"ASIAPACIFICREGIONALOFFICE",
		"a task-" + random(alnum, 40) + " and risk-assessment-for-the-whole-department",
		`class="sk-fading-circle" npm_config_registry hf_hub_download`,
		"password = os.environ['DATABASE_PASSWORD']",
		"password: correct-horse-battery",
		"client_secret = loadClientSecretFromVault2(ctx)",
		"secret: ${{ secrets.DEPLOY_TOKEN }}",
		`apiKey = "` + random("0123456789abcdef", 32) + `" # a search widget's public key`,
		"SEARCH_API_KEY=" + random("0123456789abcdef", 32),
		"NEXT_PUBLIC_MAP_TOKEN=" + random(alnum, 32),
		"postgres://user:password@db.internal.net/app",
		"postgres://app:" + random(alnum, 20) + "@localhost/app",
		"integrity: sha512-" + random(alnum, 86) + "==",
		pem("PRIVATE KEY", "..."),
		pem("CERTIFICATE", random(alnum, 64)),
		`if strings.HasPrefix(s, "-----BEGIN ` + `PRIVATE KEY-----") {`,
		"sk_test_" + random(alnum, 24),
		webToken(`{"sub":"1234567890","name":"John Doe"}`),
		"api_key: 0123456789abcdef0123456789abcdef",
		"token: a1b2c3d4e5f6g7h8i9j0",
		"cache_key: " + random(alnum, 32),
		"nextPageToken: " + random(alnum, 32),
		"password_hash: " + random(hex, 64),
		`"js-token": "sha512-` + random(alnum, 86) + `=="`,
		"github.com/a/oauth-token v1.0.0 h1:" + random(alnum, 43) + "=",
		"private_key: keys/" + random(hex, 16) + ".pem",
		random(alnum, 70) + "/AKIA" + random(keyID, 16) + "+" + random(alnum, 60),
	} {
		if found := secret.Find(text); len(found) != 0 {
			t.Errorf("Find(%q) = %v", text, found)
		}
	}
	if url := "postgres://app:" + random(alnum, 20) + "@db.acme.io/app"; len(secret.Find(url)) != 1 {
		t.Errorf("Find(%q) found nothing", url)
	}
}

func TestRedact(t *testing.T) {
	// § stands for the value before, and for the mask after.
	for _, pattern := range []string{
		"https://ann:§@host/path", "https://§@github.com/a/b.git", "redis://:§@cache:6379",
		"https://host/a?page=2&access_token=§&x=1", "https://host/?key=§", "https://host/?a=1&X-Amz-Signature=§",
		`curl -H "Authorization: Bearer §" https://host`, "Authorization: §", `{"Authorization": "Basic §"}`,
		"curl -H 'X-Api-Key: §' host", "curl -H 'Cookie: §' host", "curl -u ann:§ host", "curl --user=ann:§ host",
		"PGPASSWORD=§ psql", "export STRIPE_KEY='§'", "DB_PASS=§; run", `API_TOKEN="§" make`, "password = §",
		"tool --password § --verbose", "tool --api-key=§", "tool -token §", "mysql -uroot -p§ shop",
		"sshpass -p § ssh host",
		"docker login -u ann -p § registry", "redis-cli -a § ping", "gh secret set NAME --body §",
		"aws configure set aws_secret_access_key §", "npm config set //registry/:_authToken=§",
		`{"password":"§","user":"ann"}`, `sh -c "echo {\"secret\": \"§\"}"`, "password: §", "token: §",
		"ALTER USER ann PASSWORD '§'", "Server=db;Pwd=§;", "--from-literal=password=§", "sent bearer § to it",
		"curl -su ann:§ host", "curl -u §: host", "curl -b § host", "curl -H 'X-Auth-Key: §' host",
		"vercel -t § deploy",
		"netlify env:set API_KEY §", "lftp -u ann,§ host", "post(url, auth=('ann', '§'))",
	} {
		text, want := strings.ReplaceAll(pattern, "§", "hunter2"+"hunter3"), strings.ReplaceAll(pattern, "§",
			secret.Mask)
		if got := secret.Redact(text); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
		if again := secret.Redact(want); again != want {
			t.Errorf("Redact(%q) = %q, want no change", want, again)
		}
	}
}

func TestRedactKeepsOrdinaryText(t *testing.T) {
	for _, text := range []string{
		"git commit -m 'Fix the password reset form' && git push -u origin main",
		"git clone ssh://git@github.com/a/b.git",
		`curl -H "Authorization: Bearer $TOKEN" https://host/?page=2`,
		"API_TOKEN=$(cat token.txt) GH_TOKEN= make PASSWORD=${PASSWORD}",
		"docker login --password-stdin; docker run -u 1000:1000 -p 80:80 app",
		"mkdir -p a/b; PWD=/tmp max_tokens=100 key=value",
		`a.go:3:1: unexpected token: "}"`,
		`mapping key "date" already defined; key: title`,
		"the secret in $SIGNING_KEY would be written; AWS_SECRET_ACCESS_KEY is not set",
		"--- PASS: TestLogin (0.00s)",
		"/docs/secret/#token: the page has no such anchor",
		"commit 3f786850e387550fdab836ed7e6dc881de23001b",
	} {
		if got := secret.Redact(text); got != text {
			t.Errorf("Redact(%q) = %q", text, got)
		}
	}
}

func TestRedactKnowsTheEnvironment(t *testing.T) {
	file := t.TempDir()
	t.Setenv("DEPLOY_TOKEN", "plain words here")
	t.Setenv("APP_CREDENTIALS", file)
	t.Setenv("GREETING", "good morning")
	got := secret.Redact("good morning, plain words here in " + file)
	if want := "good morning, " + secret.Mask + " in " + file; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRedactArgs(t *testing.T) {
	got := secret.RedactArgs([]string{"tool", "--password", "two words", "-H", "Authorization: Bearer abc",
		"--token=a b", "", "file"})
	want := []string{"tool", "--password", secret.Mask, "-H", "Authorization: Bearer " + secret.Mask,
		"--token=" + secret.Mask, "", "file"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoNeighbourShieldsAToken(t *testing.T) {
	token := "ghp_" + random(alnum, 36)
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{
		"password", "=", ":", " ", "'", `"`, `\`, "\n", "$", "(", "--token", "://", "@", "eyJ", "-", "mysql", "-p",
		"Authorization", "é",
	}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(pieces.Draw(t, "before"), "") + " " + token + strings.Join(pieces.Draw(t, "after"), "")
		if got := secret.Redact(text); strings.Contains(got, token[4:20]) {
			t.Fatalf("Redact(%q) = %q", text, got)
		}
	})
}

func FuzzRedact(f *testing.F) {
	for _, seed := range []string{"a://b:c@d", "token='", `secret=\"`, "mysql -p", "-----BEGIN PRIVATE KEY-----", "secret --body", "\x1b[", "1:"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, match := range secret.Find(text) {
			if match.Start < end || match.End <= match.Start || match.End > len(text) {
				t.Fatalf("match %v is out of order or range", match)
			}
			end = match.End
		}
		if got := secret.Redact(text); got != text && !strings.Contains(got, secret.Mask) {
			t.Fatalf("Redact changed the text without a mask: %q", got)
		}
		secret.ScrubArgs(strings.Fields(text))
		secret.FindIn("a.yaml", text)
	})
}

func BenchmarkRedactCommand(b *testing.B) {
	for b.Loop() {
		secret.Redact("git commit -m 'Fix the date of the harvest post' && go test ./internal/... -run TestRunner")
	}
}

// BenchmarkLarge includes the inputs that would make a careless scanner quadratic.
func BenchmarkLarge(b *testing.B) {
	for name, unit := range map[string]string{
		"prose": "The quick brown fox, jumps over: a lazy dog = 12.\n", "prefixes": "sk-ant-", "dotted": "SG.",
		"urls":  "a://",
		"names": "password=", "references": "password=$(", "keys": "-----BEGIN PRIVATE KEY----- ",
		"quotes": "bearer \"", "ids": "1:",
		"headers": "cookie: $(", "escapes": `\n`, "flags": "-u ",
		"values": "token='aB3", "runs": "aB3.", "hashes": "0a1f9e8d ", "tuples": "auth=(",
	} {
		text := strings.Repeat(unit, 5<<20/len(unit))
		b.Run("Find/"+name, func(b *testing.B) {
			for b.Loop() {
				secret.Find(text)
			}
		})
		b.Run("Scrub/"+name, func(b *testing.B) {
			for b.Loop() {
				secret.Scrub(text)
			}
		})
	}
}
