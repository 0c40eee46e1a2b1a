package gate

import (
	"testing"

	"github.com/gatepost/gatepost/internal/event"
)

func BenchmarkDecide(b *testing.B) {
	g := mustOpen(b, testRoot, "")
	for name, e := range map[string]event.Event{
		"harmless": shell("git status && go test ./..."),
		"push":     shell("git push"),
		"write":    call(event.Write, "path", "content/a.md", "content", "text"),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				g.Decide(b.Context(), e, Run{})
			}
		})
	}
}

func BenchmarkCorpus(b *testing.B) {
	g, cases := mustOpen(b, testRoot, ""), corpus(b)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		g.Decide(b.Context(), cases[i%len(cases)].Event, Run{})
	}
}
