package inspect_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/hugo/inspect"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

var siteDir = flag.String("site", "", "a copy of a site for the benchmarks, which edit it")

// BenchmarkEdit checks an edit of one page after another. Use it to profile;
// `make bench` times whole processes.
func BenchmarkEdit(b *testing.B) {
	pages, _ := filepath.Glob(filepath.Join(*siteDir, "content", "*", "[^_]*.md"))
	if len(pages) == 0 {
		b.Skip("name a site with -site")
	}
	options := wire.Options{Root: *siteDir, Dir: ".", CacheDir: b.TempDir(), Trusted: true, Offline: true}
	for _, warm := range []bool{false, true} {
		b.Run(fmt.Sprint("warm=", warm), func(b *testing.B) {
			session := inspect.NewSession(options, warm)
			if warm {
				session.Prepare(time.Now())
			}
			for i := 0; b.Loop(); i++ {
				if !warm {
					session = inspect.NewSession(options, false)
				}
				checkEdit(b, session, pages[i*7919%len(pages)])
			}
		})
	}
}

// BenchmarkStop renders and judges the whole site, as the agent's stop does.
func BenchmarkStop(b *testing.B) {
	if *siteDir == "" {
		b.Skip("name a site with -site")
	}
	options := wire.Options{Root: *siteDir, Dir: ".", CacheDir: b.TempDir(), Trusted: true, Offline: true}
	for b.Loop() {
		session := inspect.NewSession(options, false)
		request := wire.Request{Now: time.Now(), Change: []wire.Changed{}}
		for _, request.Question = range []wire.Question{wire.AskPages, wire.AskBuild, wire.AskLinks, wire.AskExternal} {
			if response := session.Answer(b.Context(), request); response.Failure != nil {
				b.Log(response.Failure)
			}
		}
		session.Close()
	}
}

func checkEdit(b *testing.B, session *inspect.Session, file string) {
	b.Helper()
	before, err := os.ReadFile(file)
	if err == nil {
		err = os.WriteFile(file, append(before, "\n[x](/nope/)\n"...), 0o644)
	}
	if err != nil {
		b.Fatal(err)
	}
	name := filepath.ToSlash(file[len(*siteDir)+1:])
	request := wire.Request{
		AfterEdit: true, Run: time.Now().String(), Now: time.Now(), Files: []string{name},
		Change: []wire.Changed{{Path: name, Kind: checks.Modified, Before: before}},
	}
	for _, request.Question = range []wire.Question{wire.AskPages, wire.AskBuild, wire.AskLinks} {
		if response := session.Answer(b.Context(), request); request.Question == wire.AskLinks && len(response.Findings) == 0 {
			b.Fatalf("the broken link was missed: %+v", response)
		}
	}
}
