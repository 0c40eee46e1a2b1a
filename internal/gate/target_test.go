package gate

import (
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
)

// targetScene is a repository on the branch feat/x, with a remote and two cluster contexts.
func targetScene(t *testing.T, settings string) (*scene, *Gate) {
	t.Helper()
	s := newScene(t)
	s.do(
		`git remote add origin https://example.com/site.git; git tag v1; git switch -qc feat/x; git config push.default current
mkdir ../.kube; cat > ../.kube/config <<END
current-context: staging-1
contexts: [{name: staging-1, context: {cluster: a}}, {name: prod, context: {cluster: a}}]
clusters: [{name: a, cluster: {server: "https://example.com"}}]
END`,
	)
	own, err := config.Parse("gatepost.yaml", []byte("before_tool: "+settings), nil)
	if err != nil {
		t.Fatal(err)
	}
	g, err := New(Options{Root: s.root, Config: config.Merge(new(config.Config), own)})
	if err != nil {
		t.Fatal(err)
	}
	return s, g
}

func TestEntriesMatchWhereACommandGoes(t *testing.T) {
	for settings, want := range map[string]decisions{
		"{allow: {push: feat/**}}": {
			event.Allow: {"git push", "git push -u origin HEAD", "git push origin feat/x", "git push origin main:feat/y/z"},
			event.NeedsApproval: {
				"git push origin main", "git push origin HEAD:main", "git push -f", "git push origin +feat/x",
				"git push origin :feat/x",
				"git push --force-with-lease", "git push origin feat/x main", "git push --all", "git push origin feat/x --tags",
				"git push https://example.org/a.git feat/x", "git switch main && git push", "git push origin $B",
				"git push --no-verify",
				"git -c remote.origin.url=https://example.org/a.git push origin feat/x", "git push && npm publish",
			},
		},
		"{allow: {kube_context: staging-*}}": {
			event.Allow: {"kubectl apply -f a.yaml", "helm upgrade a b",
				"kubectl --context staging-1 scale deploy/a --replicas 2"},
			event.NeedsApproval: {
				"kubectl --context prod apply -f a.yaml", "kubectl config use-context prod && kubectl apply -f a.yaml",
				"kubectl apply -f a.yaml --server https://example.org", "kubectl get secret a -o yaml", "npm publish",
			},
		},
		"{allow: {push: '**'}, deny: {push: main}}": {
			event.Allow:         {"git push", "git status"},
			event.NeedsApproval: {"git push origin $B"},
			event.Deny: {"git push origin HEAD:main", "git push origin :main", "git push --all",
				"git push -f origin main"},
		},
		"{deny: {kube_context: prod}}": {event.Allow: {"kubectl get pods", "ls"},
			event.Deny: {"kubectl --context prod get pods"}},
	} {
		t.Run(settings, func(t *testing.T) {
			_, g := targetScene(t, settings)
			want.check(t, g)
		})
	}
}

func TestSuggestedExceptionsAreNoWiderThanTheAction(t *testing.T) {
	for line, elsewhere := range map[string]string{
		"git push":                "git switch -q main",
		"git push -u origin HEAD": "git switch -q main",
		"kubectl apply -f a.yaml": "sed 's/^current-context.*/current-context: prod/' ../.kube/config > a; mv a ../.kube/config",
	} {
		t.Run(line, func(t *testing.T) {
			_, g := targetScene(t, "{}")
			advice := g.Decide(t.Context(), shell(line), Run{}).Objections[0].Allow
			s, g := targetScene(t, "{allow: "+advice[strings.Index(advice, "{"):strings.LastIndex(advice, "}")+1]+"}")
			decisions{event.Allow: {line}}.check(t, g)
			s.do(elsewhere)
			decisions{event.NeedsApproval: {line}}.check(t, g)
		})
	}
	_, g := targetScene(t, "{}")
	for _, line := range []string{"git push -f", "git switch main && git push"} {
		if got, err := g.Narrowest(t.Context(), shell(line)); err == nil {
			t.Errorf("%s: got %+v, want no exception", line, got)
		}
	}
}
