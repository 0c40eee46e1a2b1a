package secret_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/testutil/need"
)

// gitleaks is the module whose rules are the reference. The Makefile downloads it.
const gitleaks = "github.com/zricethezav/gitleaks/v8@v8.30.1"

// otherwiseTested are the rules whose expressions describe a context and no value.
var otherwiseTested = []string{
	"curl-auth-header", "curl-auth-user", "generic-api-key", "hashicorp-tf-password", "kubernetes-secret-yaml",
	"nuget-config-password", "pkcs12-file", "private-key", "freemius-secret-key", "jwt-base64",
}

// leftOut are the rules for ids and keys that are made to be public.
var leftOut = []string{"asana-client-id", "discord-client-id", "flutterwave-public-key"}

func TestFindsWhatGitleaksRulesFind(t *testing.T) {
	const samples = 40
	source := rand.New(rand.NewPCG(1, 2))
	found, all := 0, 0
	rules := gitleaksRules(t)
	for _, rule := range rules {
		if slices.Contains(otherwiseTested, rule.ID) || slices.Contains(leftOut, rule.ID) {
			continue
		}
		var missed []string
		for range samples {
			text, value := sample(t, source, rule.ID, rule.Regex)
			matches := secret.FindIn("settings.txt", text)
			if at := strings.Index(text, value) +
				len(value)/2; !slices.ContainsFunc(matches, func(m secret.Match) bool {
				return m.Start <= at+len(value)/3 && at < m.End
			}) {
				missed = append(missed, text)
			}
		}
		found, all = found+samples-len(missed), all+samples
		// A short random value now and then reads like a word.
		if len(missed) > samples/5 {
			t.Errorf("%s: missed %d of %d, such as %q", rule.ID, len(missed), samples, missed[0])
		}
	}
	t.Logf("found %d of %d values, for %d of %d rules", found, all, all/samples, len(rules))
	if all < 200*samples || found*100 < all*98 {
		t.Errorf("found %d of %d values", found, all)
	}
}

type rule struct{ ID, Regex string }

func gitleaksRules(t *testing.T) []rule {
	t.Helper()
	cache, err := exec.Command("go", "env", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(cache)), gitleaks, "config", "gitleaks.toml"))
	if err != nil {
		need.Skip(t, "gitleaks' rules are missing; run go mod download "+gitleaks)
	}
	var config struct{ Rules []rule }
	if err := toml.Unmarshal(content, &config); err != nil {
		t.Fatal(err)
	}
	return config.Rules
}

// sample returns a line that the rule's expression matches, and the value in it.
func sample(t *testing.T, source *rand.Rand, id, expression string) (text, value string) {
	t.Helper()
	whole := regexp.MustCompile(expression)
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		t.Fatal(err)
	}
	name := strings.ReplaceAll(id, "-", "_")
	for range 200 {
		generated := generate(source, tree)
		value = generated
		groups := whole.FindStringSubmatch(generated)
		for i := 1; i < len(groups); i++ {
			if len(groups[i]) >= 14 {
				value = groups[i]
				break
			}
		}
		// The first form that the rule accepts is used, so a name is given only where it needs one.
		for _, text := range []string{
			"see " + value + " here", name + ` = "` + value + `"`,
			name[:strings.Index(name+"_", "_")] + "_key=" + value,
			"meraki_key=" + value, "sumo_key=" + value, "dnkey=" + value, "jira_token=" + value,
			"new_relic_key=" + value,
			"sonar_token=" + value, "BUNDLE_GEMS__CONTRIBSYS__COM=" + value,
			"https://" + value + "@gems.contribsys.com/",
		} {
			if whole.MatchString(text) && len(value) >= 14 && !isAmbiguous(id, value) {
				return text, value
			}
		}
	}
	t.Fatalf("%s: no sample", id)
	return "", ""
}

// isAmbiguous reports the forms of a rule that hashes and encoded data also have.
func isAmbiguous(id, value string) bool {
	return id == "sourcegraph-access-token" && len(value) == 40 || id == "square-access-token" && value[0] == 'E' ||
		id == "facebook-access-token" && strings.Contains(value, "%") || id == "jwt" && strings.Count(value, `\`) > 0 ||
		id == "jwt" && strings.HasSuffix(value, ".") || strings.HasPrefix(id, "slack") && len(value) < 30
}

// issuersCase spells the prefixes as they are issued, where a rule ignores case.
var issuersCase = strings.NewReplacer("eyjrijoi", "eyJrIjoi", "nrak", "NRAK", "nrii", "NRII", "nrjs", "NRJS",
	"aqvn", "AQVN", "atatt", "ATATT", "clojars", "CLOJARS")

// generate draws evenly from the expression's language, with literals as written.
func generate(source *rand.Rand, node *syntax.Regexp) string {
	repeat := func(least, most int) (text string) {
		for range least + source.IntN(most-least+1) {
			text += generate(source, node.Sub[0])
		}
		return text
	}
	switch node.Op {
	case syntax.OpLiteral:
		if node.Flags&syntax.FoldCase != 0 {
			return issuersCase.Replace(strings.ToLower(string(node.Rune)))
		}
		return string(node.Rune)
	case syntax.OpCharClass:
		var members []rune
		for pair := range slices.Chunk(node.Rune, 2) {
			for r := pair[0]; r <= min(pair[1], '~'); r++ {
				members = append(members, r)
			}
		}
		return string(members[source.IntN(len(members))])
	case syntax.OpAnyCharNotNL, syntax.OpAnyChar:
		return "."
	case syntax.OpAlternate:
		return generate(source, node.Sub[source.IntN(len(node.Sub))])
	case syntax.OpStar, syntax.OpPlus:
		return repeat(10, 24)
	case syntax.OpQuest:
		return repeat(0, 1)
	case syntax.OpRepeat:
		return repeat(node.Min, max(node.Max, node.Min))
	default:
		var text strings.Builder
		for _, sub := range node.Sub {
			text.WriteString(generate(source, sub))
		}
		return text.String()
	}
}
