package gate

import (
	"testing"

	"github.com/gatepost/gatepost/internal/event"
)

// decisions lists command lines by the decision that they must get.
type decisions map[event.Decision][]string

func (d decisions) check(t *testing.T, g *Gate) {
	t.Helper()
	for want, commands := range d {
		for _, command := range commands {
			if got := g.Decide(t.Context(), shell(command), Run{}); got.Decision != want || got.Error != "" {
				t.Errorf("%s: want %s, got %+v", command, want, got)
			}
		}
	}
}

func TestAskAndDeny(t *testing.T) {
	for settings, want := range map[string]decisions{
		"deny: {command: npm install *}": {
			event.Deny: {
				"npm install", "npm install -D a", "npm --prefix web install a", "cd web && CI=1 /opt/npm install $PKG",
				"sudo npm install a", "bash -c 'npm install a'", "npm i a", "npm add a",
			},
			event.NeedsApproval: {"npm $VERB a"},
			event.Allow:         {"npm test", "pnpm install", "echo npm install a", "npm view install"},
		},
		"deny: {command: git commit --amend}": {
			event.Deny:  {"git commit -m a --amend", "git -C web commit --amend --no-edit"},
			event.Allow: {"git commit -m a", "git commit -m '--amend'"},
		},
		"deny: {command: shipit --env prod}": {
			event.Deny:  {"shipit --env prod", "shipit --env=prod", "shipit -v --env prod"},
			event.Allow: {"shipit --env dev", "shipit"},
		},
		"deny: {command: ls -la}": {event.Deny: {"ls -la", "ls -al a", "ls -l -a"}, event.Allow: {"ls -l"}},
		"ask: {path: migrations/**}": {
			event.NeedsApproval: {
				"echo a > migrations/1.sql", "cd migrations && sed -i s/a/b/ 1.sql", "mv migrations old", "rm migrations/*.sql",
				"touch migrations/$NAME", "prettier --write migrations/1.sql",
			},
			event.Allow: {"cat migrations/1.sql", "ls migrations", "touch migrations.md", "cp migrations/1.sql /tmp/a"},
		},
		"deny: {path: private, tool: read}": {event.Deny: {"cat private/a.md", "grep -r a private"},
			event.Allow: {"cat a.md"}},
		"deny: {url: 'https://*.example.com'}": {
			event.Deny:  {"curl http://API.example.com/a", "wget -O- a.example.com"},
			event.Allow: {"curl https://example.org/.example.com"},
		},
		"deny: {rule: packages}":                          {event.Deny: {"npm publish"}, event.Allow: {"npm test"}},
		"{ask: {line: ls}, require_approval_for: []}":     {event.NeedsApproval: {"ls"}, event.Allow: {"ls -l"}},
		"{deny: {command: ls *}, allow: {command: ls a}}": {event.Deny: {"ls a"}},
		"{ask: {command: ls *}, allow: {command: ls a}}":  {event.Allow: {"ls a"}, event.NeedsApproval: {"ls b"}},
		"{ask: {command: ls a}, allow: {command: ls *}}":  {event.Allow: {"ls b"}, event.NeedsApproval: {"ls a"}},
		"{ask: {path: db/**}, allow: {path: db/README.md}}": {event.Allow: {"touch db/README.md"},
			event.NeedsApproval: {"touch db/a"}},
		"{deny: {command: ls}, observe: [deny, version_control]}": {event.Allow: {"ls", "git push origin a"},
			event.NeedsApproval: {"npm publish"}},
	} {
		t.Run(settings, func(t *testing.T) { want.check(t, mustOpen(t, testRoot, "before_tool:\n  "+settings)) })
	}
}

func TestListsApplyToEveryTool(t *testing.T) {
	g := mustOpen(
		t,
		testRoot,
		"before_tool: {deny: [{mcp: Notes, message: use the wiki}, {tool: web_search}, {path: gen/}]}",
	)
	notes := call(event.MCP, "server", "notes", "name", "get_page")
	expectation{
		[]event.Event{call(event.MCP, "server", "wiki", "name", "get_page"), call(event.Read, "path", "gen/a")},
		[]event.Event{notes, call(event.WebSearch, "query", "a"), call(event.Edit, "path", "gen/a")},
	}.check(t, g, Run{})
	if got := g.Decide(t.Context(), notes, Run{}); got.Objections[0].Fix != "use the wiki" {
		t.Errorf("the agent is not given the message: %+v", got)
	}
}

func TestFlagsThatChangeNothingKeepAnException(t *testing.T) {
	for pattern, want := range map[string]decisions{
		"git push origin feat/*": {
			event.Allow: {"git push -u origin feat/x", "git push origin feat/x --set-upstream --quiet"},
			event.NeedsApproval: {"git push -uf origin feat/x", "git push origin feat/x --tags",
				"git push --delete origin feat/x"},
		},
		"gh pr create": {
			event.Allow: {"gh pr create --title X --body=Y", `gh pr create -t X -b "$(cat notes.md)"`},
			event.NeedsApproval: {"gh pr create --title X --repo other/repo", "gh pr create --body-file .env",
				"gh pr create $FLAGS"},
		},
		"kubectl --context staging *": {
			event.Allow: {"kubectl --context staging apply -f a.yaml", "kubectl apply -f a.yaml -n web --context=staging"},
			event.NeedsApproval: {
				"kubectl --context staging apply -f a.yaml --context prod", "kubectl apply -f a.yaml",
				"kubectl --context staging apply -f a.yaml --server https://example.com",
			},
		},
		"kubectl apply -f a.yaml": {event.NeedsApproval: {"kubectl apply -f b.yaml",
			"kubectl apply -f a.yaml -n prod"}},
		"AWS_PROFILE=dev aws s3 rm s3://a": {event.Allow: {"AWS_PROFILE=dev aws s3 rm s3://a"},
			event.NeedsApproval: {"aws s3 rm s3://a"}},
	} {
		t.Run(pattern, func(t *testing.T) {
			want.check(t, mustOpen(t, testRoot, "before_tool:\n  allow:\n    command: "+pattern))
		})
	}
}

func TestGrantNeedsTheWholeCallCovered(t *testing.T) {
	g := mustOpen(t, newProject(t, "Makefile", "lint:\n\tgo vet ./...\nship:\n\tnpm publish\n"), `before_tool:
  allow:
    - {command: make *, grant: true}
    - {command: git status, grant: true}
    - {line: ls | wc -l, grant: true}
    - {path: docs/**, grant: true}
    - command: ls`)
	for want, events := range map[bool][]event.Event{
		true: append(lines("make lint", "make lint 2>&1 && git status", "ls | wc -l"),
			call(event.Write, "path", "docs/a.md")),
		false: append(lines(
			"ls", "make lint && ls", "make lint > a.txt", "make lint $(ls)", "PATH=. make lint", "PATH=.; make lint",
			"./make lint",
			"cd /tmp && make lint", "make ship", "make lint &", "make() { ls; }; make lint", "sh -c 'make lint'",
			"make lint; ./a.sh",
			"touch docs/a.md", "",
		), call(event.Write, "path", "a.md")),
	} {
		for _, e := range events {
			if got := g.Decide(t.Context(), e, Run{}); got.Grant != want {
				t.Errorf("%s: want grant %v, got %+v", e.Subject(), want, got)
			}
		}
	}
}
