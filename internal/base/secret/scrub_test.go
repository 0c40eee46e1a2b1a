package secret_test

import (
	"encoding/base64"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/base/secret"
)

func TestScrubHidesRandomWords(t *testing.T) {
	const samples = 2000
	source := rand.New(rand.NewPCG(3, 4))
	for _, kind := range []struct {
		alphabet       string
		length, missed int
	}{
		{alnum, 24, 1}, {alnum, 16, 20}, {alnum[:52], 24, 2}, {alnum[:26] + alnum[52:], 24, 4}, {keyID, 24, 4},
		{alnum + "-_", 32, 2}, {alnum + "+/", 40, 10}, {hex, 24, 1}, {hex, 32, 0},
	} {
		missed := 0
		for range samples {
			value := make([]byte, kind.length)
			for i := range value {
				value[i] = kind.alphabet[source.IntN(len(kind.alphabet))]
			}
			around := []string{"tool -x § now", "https://host.io/v1/§?a=b", "a.b(§)", "§@db.host.org"}[source.IntN(4)]
			middle := string(value[kind.length/6 : kind.length*5/6])
			if strings.Contains(secret.Scrub(strings.Replace(around, "§", string(value), 1)), middle) {
				missed++
			}
		}
		if t.Logf("%d of %q: %d of %d missed", kind.length, kind.alphabet, missed, samples); missed > kind.missed {
			t.Errorf("want at most %d", kind.missed)
		}
	}
	for _, id := range []string{uuid(), random(hex, 40)} {
		if got, want := secret.Scrub("https://ci.io/hooks/"+id), "https://ci.io/hooks/"+secret.Mask; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestScrubKeepsIDsHashesAndPaths(t *testing.T) {
	for _, text := range []string{
		"git push origin " + random(hex, 40) + ":refs/heads/fix-" + random(hex, 8),
		"git revert " + random(hex, 12) + ".." + random(hex, 7),
		"docker push ghcr.io/a/b@sha256:" + random(hex, 64),
		"echo " + random(hex, 32) + " a.zip | md5sum -c",
		"https://github.com/a/b/commit/" + random(hex, 40),
		"integrity sha512-" + random(alnum, 86) + "==",
		"az vm delete --subscription " + uuid(),
		"aws ec2 terminate-instances --instance-ids i-" + random(hex, 17),
		"kubectl delete pod web-7d9f8b6c5-x2k9p --context gke_shop_europe-west1_prod",
		"rm -r /tmp/" + random(alnum, 24) + "/out ./" + random(alnum, 20) + " static/" + random(alnum, 21) + ".png",
		`del C:\Users\ann\` + random(alnum, 24),
		"go test -run TestHTTP2ServerRejectsBadTLSConfig ./internal/XMLHttpRequest x86_64-unknown-linux-gnu",
		"date -d 2026-03-02T09:00:00Z 20260302T090000Z; PYTHONDONTWRITEBYTECODE=1 gcloud beta sqladmin v1beta4",
	} {
		if got := secret.Scrub(text); got != text {
			t.Errorf("Scrub(%q) = %q", text, got)
		}
	}
}

func TestFindIn(t *testing.T) {
	value := random(alnum, 32)
	manifest := "kind: Secret\r\ndata:\r\n  login: " + base64.StdEncoding.EncodeToString([]byte(value)) + "\r\n"
	for _, c := range []struct{ name, text, want string }{
		{"app.py", `API_KEY = "` + value + `"`, "certain"},
		{"App.java", `System.setProperty("MAIL_TOKEN", "` + value + `");`, "certain"},
		{"a.php", `['secret_key' => '` + value + `']`, "certain"},
		{"a.ts", `const apiKey: string = "` + value + `"`, "certain"},
		{"nuget.config", `<add key="ClearTextPassword" value="` + value + `" />`, "certain"},
		{"main.tf", `administrator_login_password = "` + value[:12] + `"`, "certain"},
		{"a.sh", `curl -H "X-Api-Key: ` + value + `" host`, "certain"},
		{"a.sh", `curl -H "Authorization: Basic ` + base64.StdEncoding.EncodeToString([]byte("a:"+value)) + `"`,
			"certain"},
		{"a.txt", base64.StdEncoding.EncodeToString([]byte(webToken(`{"sub":"ann","role":"admin"}`))), "certain"},
		{"k8s/db.yaml", "kind: Service\n---\n" + manifest, "certain"},
		{"k8s/db.yaml", strings.Replace(manifest, "Secret", "ConfigMap", 1), ""},
		{"tests/app.py", `API_KEY = "` + value + `"`, "doubtful"},
		{"tests/app.py", "ghp_" + random(alnum, 36), "certain"},
		{"hugo.toml", "[params.search]\napiKey = '" + random(hex, 32) + "'", "doubtful"},
	} {
		var kinds []string
		for _, match := range secret.FindIn(c.name, c.text) {
			kinds = append(kinds, map[bool]string{false: "certain", true: "doubtful"}[match.Doubtful])
		}
		if got := strings.Join(kinds, " "); got != c.want {
			t.Errorf("FindIn(%q, %q) is %q, want %q", c.name, c.text, got, c.want)
		}
	}
}

func TestInFile(t *testing.T) {
	for name, want := range map[string]bool{
		"a/.env": true, `a\.ENV.local`: true, "prod.env": true, "id_rsa": true, "a.p12": true,
		"terraform.tfstate": true,
		".env.example":      false, "id_rsa.pub": false, "secrets.go": false, "notes.txt": false, "key": false,
		"Secrets.java": false, "id_utils": false, "secrets.yaml": true, ".aws/credentials": true,
	} {
		if got := secret.InFile(name, []byte("A=1")); got != want {
			t.Errorf("InFile(%q) = %v", name, got)
		}
	}
	if !secret.InFile("notes.txt", []byte("ghp_"+random(alnum, 36))) {
		t.Error("a token does not make a file secret")
	}
}
