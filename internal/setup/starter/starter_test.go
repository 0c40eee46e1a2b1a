package starter_test

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/gatepost/gatepost/checks/builtin"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/setup/starter"
)

func TestConfigMatchesWhatTheProjectHolds(t *testing.T) {
	for files, want := range map[string]map[string]string{
		"README.md":                     {"README.md": ""},
		"go.mod hugo.toml content/a.md": {"content/a.md": "frontmatter.valid links.http_status_is_200", "go.mod": ""},
		"web[1]/hugo.toml web[1]/content/a.md api/go.mod api/cmd/main.go infra/main.tf node_modules/x/go.mod node_modules/x/x.go": {
			"web[1]/content/a.md": "frontmatter.valid links.http_status_is_200",
			"api/cmd/main.go":     "command", "infra/main.tf": "terraform.plan", "node_modules/x/x.go": "",
		},
	} {
		root, tree := t.TempDir(), fstest.MapFS{}
		for name := range strings.FieldsSeq(files) {
			tree[name] = &fstest.MapFile{}
		}
		if err := os.CopyFS(root, tree); err != nil {
			t.Fatal(err)
		}
		content, _ := starter.Config(root)
		parsed, err := config.Parse("gatepost.yaml", content, builtin.All())
		if err != nil {
			t.Fatalf("%v\n%s", err, content)
		}
		for name, checks := range want {
			var first []string
			for _, rule := range parsed.AfterTool {
				if rule.Match.Matches(name) {
					first = append(first, rule.Checks[0].Check.Name)
				}
			}
			if got := strings.Join(first, " "); got != checks {
				t.Errorf("%s: the rules start with %q, want %q", name, got, checks)
			}
		}
	}
}

func TestConfigFollowsTheSitesContentFolder(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{"hugo.toml": {Data: []byte("contentDir = 'articles'")}, "articles/a.md": {}}); err != nil {
		t.Fatal(err)
	}
	content, _ := starter.Config(root)
	parsed, err := config.Parse("gatepost.yaml", content, builtin.All())
	if err != nil || !parsed.AfterTool[0].Match.Matches("articles/a.md") || parsed.AfterTool[1].When != config.Stop {
		t.Errorf("%v\n%s", err, content)
	}
}

func TestAddContext(t *testing.T) {
	mine := config.Context{Content: "mine"}
	added := config.Context{Mode: config.Prepend, Content: "one: 1\n  # two\n", Condition: config.Condition{AgentName: []string{"no"}}}
	for before, want := range map[string]config.List[config.Context]{
		"# kept":                             {added},
		"\uFEFFmode: enforce # kept\r\n":     {added},
		"# kept\ncontext:\n":                 {added},
		"context: {content: mine}\n# kept\n": {mine, added},
		"context:\n  - content: mine # kept\nmode: observe\n": {mine, added},
		"context: [{content: mine}] # kept\n":                 {mine, added},
	} {
		after, err := starter.AddContext([]byte(before), []config.Context{added}, builtin.All())
		if err != nil {
			t.Fatalf("%q: %v", before, err)
		}
		parsed, err := config.Parse("gatepost.yaml", after, builtin.All())
		if err != nil || !cmp.Equal(parsed.Context, want) || !strings.Contains(string(after), "# kept") {
			t.Errorf("%q became %q, %v", before, after, err)
		}
		if again, err := starter.AddContext(after, []config.Context{added}, builtin.All()); err != nil || string(again) != string(after) {
			t.Errorf("%q: a second import gave %q, %v", before, again, err)
		}
	}
}
