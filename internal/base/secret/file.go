package secret

import (
	"encoding/base64"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/fspath"
)

// FindIn is [Find] for the text of a named file, and also returns the doubtful
// matches. In tests and examples, a value that only its name gives away is
// doubtful, and so is a web token.
func FindIn(name, text string) []Match {
	s := scanner{text: text}
	s.scan()
	name = fspath.Slashed(name)
	if extension := strings.ToLower(path.Ext(name)); extension == ".yaml" || extension == ".yml" {
		s.kubernetesSecrets()
	}
	folder, base := path.Split(name)
	const exampleFolders = "test tests testdata spec fixture fixtures mocks example examples samples"
	marks := []string{"_test.", ".test.", ".spec.", "_spec.", ".example", ".sample"}
	isExample := anyAmong(wordsOf(folder), exampleFolders) ||
		slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(base, mark) }) ||
		strings.HasPrefix(base, "test_")
	for i, match := range s.found {
		if isExample && (match.Kind == namedValue || match.Kind == webToken) {
			s.found[i].Doubtful = true
		}
	}
	return merged(s.found)
}

// kubernetesSecrets finds the values under data in the manifests of Secrets.
func (s *scanner) kubernetesSecrets() {
	start := 0
	for document := range strings.SplitAfterSeq(s.text, "\n---") {
		at, inData := start, false
		start += len(document)
		if !slices.ContainsFunc(strings.Split(document, "\n"), func(line string) bool {
			return strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")) == "kind: Secret"
		}) {
			continue
		}
		for line := range strings.Lines(document) {
			key, value, _ := strings.Cut(line, ":")
			value = strings.Trim(value, " \t\r\n\"'")
			if !isBlank(line[0]) && strings.TrimSpace(line) != "" {
				inData = key == "data"
			} else if plain, err := base64.StdEncoding.DecodeString(value); inData && err == nil && len(plain) >= 8 {
				from := at + strings.LastIndex(line, value)
				isPublic := strings.HasSuffix(key, ".crt") || isPlaceholder(string(plain))
				isTyped := !looksRandom(string(plain), 8)
				if !isPublic {
					s.addGraded(namedValue, from, from+len(value), isTyped && !strings.HasSuffix(key, ".key"))
				}
			}
			at += len(line)
		}
	}
}

// InFile reports whether a file is secret, by its name or by what it holds.
func InFile(name string, content []byte) bool {
	return IsFile(name) || len(Find(string(content))) > 0
}

// IsFile reports whether a name is that of a file that is made to hold credentials.
// It is for keeping such files out of what gatepost stores. Which calls may
// touch them is for the gates to say.
func IsFile(name string) bool {
	base := strings.ToLower(path.Base(fspath.Slashed(name)))
	parts := strings.Split(base, ".")
	last := parts[len(parts)-1]
	if anyAmong(parts, "example sample template tmpl dist defaults schema pub enc encrypted sops") ||
		among(last, "ts js mjs go py rb md html") {
		return false
	}
	isSettings := len(parts) == 1 || among(last, "json yaml yml toml ini txt tfvars properties xml secrets credentials")
	isSSHKey := len(parts) == 1 && strings.HasPrefix(base, "id_") && anyAmong(wordsOf(base), "rsa dsa ecdsa ed")
	return base == ".envrc" || strings.HasPrefix(base, ".env.") || isSSHKey ||
		base == "wp-config.php" || base == "token.json" || base == ".my.cnf" ||
		len(parts) > 1 && among(last, "env key p12 pfx p8 jks keystore ppk kdbx keytab ovpn") ||
		isSettings && anyAmong(parts, "secrets credentials") ||
		anyAmong(parts, "tfstate kubeconfig netrc _netrc pgpass git-credentials pypirc htpasswd "+
			"vault-token vault_pass vault-password s3cfg boto dockercfg terraformrc authinfo")
}
