package hugobuild_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/checks/hugobuild"
	"github.com/gatepost/gatepost/checks/site/sitetest"
	"github.com/gatepost/gatepost/internal/testutil/need"
)

func added(name string) checktest.Option {
	return checktest.Change(&checks.Change{Files: []checks.ChangedFile{{Path: name, Kind: checks.Added}}})
}

// onDisk does something in the project's folder before the archive is written there.
func onDisk(t *testing.T, prepare func(root string) error) checktest.Option {
	t.Helper()
	return checktest.Env(func(env *checks.Env) {
		if err := prepare(env.Root); err != nil {
			t.Fatal(err)
		}
	})
}

// findingsOf runs a command, if any, in a site and then the check. It serves
// for faults in files that can hold no comment.
func findingsOf(t *testing.T, archive string, argv []string, options ...checktest.Option) (findings []checks.Finding) {
	t.Helper()
	checktest.RunText(t, &checks.Check{Name: "test", Run: func(ctx context.Context, pass *checks.Pass) error {
		if argv != nil {
			command := exec.CommandContext(ctx, argv[0], argv[1:]...)
			if command.Dir = pass.Root; command.Run() != nil {
				t.Errorf("%q failed", argv)
			}
		}
		inner := &checks.Pass{Tree: pass.Tree, Check: hugobuild.Check, Files: pass.Files}
		defer func() { findings = inner.Outcome().Findings }()
		return hugobuild.Check.Run(ctx, inner)
	}}, archive, options...)
	return findings
}

func TestChangeBreaksAnotherPage(t *testing.T) {
	sitetest.EachHugo(t, func(t *testing.T, hugo checktest.Option) {
		t.Helper()
		checktest.RunText(t, hugobuild.Check, sitetest.Base+`-- layouts/archive.html --
{{ range site.RegularPages }}{{ range .Params.authors }}{{ end }}{{ end }} <!-- want "iterate over Ann" -->
-- content/archive.md --
---
layout: archive
---
-- content/posts/new.md --
---
authors: Ann
---
`, hugo, added("content/posts/new.md"), checktest.Match("content/posts/new.md"), doesNotBuild)
	})
}

func TestSiteThatPublishesNoPages(t *testing.T) {
	for name, archive := range map[string]string{
		"a misspelt folder": sitetest.Base + "-- hugo.toml --\ncontentDir = 'contnet' # want \"contnet\"\n-- content/a.md --\n",
		"all files ignored": sitetest.Base + "-- hugo.toml --\nignoreFiles = ['md'] # want \"reads none\"\n-- content/a.md --\n",
		"no layouts":        "-- hugo.toml --\ndisableKinds = ['home', 'taxonomy'] # want \"no layout renders\" warning \"no layout file\"\n-- content/a.md --\n",
		"a home bundle":     sitetest.Base + "-- content/index.md --\nText. <!-- want \"_index.md\" -->\n-- content/posts/a.md --\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sitetest.EachHugo(t, func(t *testing.T, hugo checktest.Option) {
				t.Helper()
				checktest.RunText(t, hugobuild.Check, archive, hugo, checktest.WantSkip("publishes no pages"))
			})
		})
	}
}

func TestImageThatIsCutOff(t *testing.T) {
	var encoded bytes.Buffer
	noise := image.NewGray(image.Rect(0, 0, 64, 64))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	if err := png.Encode(&encoded, noise); err != nil {
		t.Fatal(err)
	}
	photo := func(size int) checktest.Option {
		return onDisk(t, func(root string) error {
			if err := os.Mkdir(filepath.Join(root, "assets"), 0o755); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(root, "assets", "a.png"), encoded.Bytes()[:size], 0o644)
		})
	}
	const home = "-- layouts/home.html --\n{{ ((resources.Get \"a.png\").Resize \"8x\").RelPermalink }}"
	run(t, home+"\n", photo(encoded.Len()))
	findings := findingsOf(t, sitetest.Base+home+"\n", nil, photo(encoded.Len()/2))
	if len(findings) != 1 || findings[0].File != "assets/a.png" || !strings.Contains(findings[0].Message, "not enough pixel data") {
		t.Errorf("got %+v", findings)
	}
}

// Hugo deadlocks in most runs of this site, so that without a remedy the test times out.
func TestTemplateThatFailsOnEveryPage(t *testing.T) {
	var files strings.Builder
	files.WriteString("-- layouts/page.html --\n{{ range 20000 }}{{ end }}{{ div 1 0 }} <!-- want \"divide\" -->\n")
	for i := range 200 {
		fmt.Fprintf(&files, "-- content/p%d.md --\n", i)
	}
	t.Setenv("GOMAXPROCS", "1")
	t.Setenv("HUGO_NUMWORKERMULTIPLIER", "1")
	sitetest.EachHugo(t, func(t *testing.T, hugo checktest.Option) {
		t.Helper()
		run(t, files.String(), hugo, doesNotBuild)
	})
}

func TestNamedPipeInContent(t *testing.T) {
	mkfifo := need.Program(t, "mkfifo")
	sitetest.EachHugo(t, func(t *testing.T, hugo checktest.Option) {
		t.Helper()
		findings := findingsOf(t, sitetest.Base+"-- content/a.md --\n", []string{mkfifo, "content/pipe.md"}, hugo)
		if len(findings) != 1 || findings[0].File != "content/pipe.md" || !strings.Contains(findings[0].Message, "not a regular file") {
			t.Errorf("got %+v", findings)
		}
	})
}

func TestSaysWhatItExaminedAndUsed(t *testing.T) {
	sitetest.EachHugo(t, func(t *testing.T, hugo checktest.Option) {
		t.Helper()
		result := checktest.RunText(t, hugobuild.Check, sitetest.Base+`-- layouts/home.html --
{{ readFile "notes/read.txt" }}{{ (resources.Get "a.js" | js.Build).RelPermalink }}
-- assets/a.js --
import "pad"
-- node_modules/pad/index.js --
-- notes/read.txt --
-- README.md --
-- content/a.md --
---
expiryDate: 2027-03-01
---
`, hugo, checktest.Match("**/*.md"))
		if !slices.Contains(result.Examined, "content/a.md") || slices.Contains(result.Examined, "README.md") {
			t.Errorf("examined %q", result.Examined)
		}
		for _, name := range []string{"notes/read.txt", "content", "content/a.md", "hugo.toml", "node_modules/pad/index.js"} {
			if !slices.Contains(result.Used, name) {
				t.Errorf("%s is not among %q", name, result.Used)
			}
		}
		if want := time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC); !result.Expires.Equal(want) {
			t.Errorf("the result expires at %v", result.Expires)
		}
	})
}

func TestPublishes(t *testing.T) {
	const draft, published = "---\ndraft: true\n---\n", "---\ntitle: x\n---\n"
	before := map[string]string{"content/a.md": draft, "content/b.md": published, "content/c.md": published}
	change := &checks.Change{Before: func(name string) ([]byte, error) { return []byte(before[name]), nil }}
	for name := range before {
		change.Files = append(change.Files, checks.ChangedFile{Path: name, Kind: checks.Modified})
	}
	var got []string
	check := &checks.Check{Name: "test", Run: func(ctx context.Context, pass *checks.Pass) (err error) {
		got, err = hugobuild.Check.Publishes(ctx, pass)
		return err
	}}
	archive := "-- content/a.md --\n" + published + "-- content/b.md --\n" + draft + "-- content/c.md --\n" + published + "More.\n"
	if checktest.RunText(t, check, sitetest.Base+archive, checktest.Change(change)); !slices.Equal(got, []string{"content/a.md"}) {
		t.Errorf("got %q", got)
	}
}
