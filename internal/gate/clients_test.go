package gate

import (
	"testing"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/clients"
	"github.com/gatepost/gatepost/internal/event"
)

func TestEveryFileThatHoldsHooksIsWatched(t *testing.T) {
	g, files := mustOpen(t, testRoot, ""), 0
	for _, client := range clients.Installable() {
		for _, scope := range append(agent.Scopes(), agent.Managed) {
			for _, system := range []string{"linux", "darwin"} {
				for _, file := range client.Files(agent.Target{Scope: scope, Root: testRoot, Home: testHome, OS: system}) {
					files++
					if got := g.Decide(t.Context(), call(event.Write, "path", file.Path), Run{}); got.Reason != event.Tamper {
						t.Errorf("%s is not watched; add it to rego/gates/watchers/data.yaml", file.Path)
					}
				}
			}
		}
	}
	if files == 0 {
		t.Error("no client names a file")
	}
}
