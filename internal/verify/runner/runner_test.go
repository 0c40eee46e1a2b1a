package runner_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/builtin"
	"github.com/gatepost/gatepost/checks/frontmatter"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

func TestStatuses(t *testing.T) {
	broken := check("broken", func(*checks.Pass) error { return errors.New("no tool") })
	skips := check("skips", func(pass *checks.Pass) error { pass.Skip("no site"); return nil })
	partial := check("partial", func(pass *checks.Pass) error { pass.Incomplete("throttled"); return nil })
	tree := files{"good": "fine\nodd", "wrong": "bad"}

	expect(t, request(t, tree), "skipped")
	expect(t, request(t, tree, rule("good", words())), "verified", "words passed", "good:2 warning", "good is verified")
	expect(t, request(t, tree, rule("*", words())),
		"failed", "words failed", "good:2 warning", "wrong:1 error", "good is verified", "wrong is failed")
	expect(t, request(t, tree, rule("good", passing("ok"), broken)), "errored", "ok passed", "broken errored", "good is unverified")
	expect(t, request(t, tree, rule("wrong", broken, words())), "failed", "broken errored", "words failed", "wrong:1 error", "wrong is failed")
	expect(t, request(t, tree, rule("good", skips, passing("ok"))), "incomplete", "skips skipped", "ok passed", "good is unverified")
	if result := expect(t, request(t, tree, rule("good", partial)), "incomplete", "partial passed", "good is unverified"); !result.Checks[0].Incomplete() {
		t.Error("the check is not marked incomplete")
	}

	lenient := rule("wrong", broken, words())
	lenient.OnError, lenient.OnFailure = config.Warn, config.Warn
	req := request(t, tree, lenient)
	expect(t, req, "incomplete", "broken errored", "words passed", "wrong:1 warning", "wrong is unverified")
	req.Env.Trusted = false
	expect(t, req, "failed", "broken errored", "words failed", "wrong:1 error", "wrong is failed")
}

func TestACheckThatCrashesOrHangsIsErrored(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	for reason, body := range map[string]func(context.Context, *checks.Pass) error{
		"crashed: boom":    func(context.Context, *checks.Pass) error { panic("boom") },
		"without a result": func(context.Context, *checks.Pass) error { runtime.Goexit(); return nil },
		"timed out":        func(context.Context, *checks.Pass) error { <-release; return nil },
		"timed out after":  func(ctx context.Context, _ *checks.Pass) error { <-ctx.Done(); return nil },
	} {
		r := rule("a", &checks.Check{Name: "odd", Run: body})
		if strings.HasPrefix(reason, "timed") {
			r.Timeout = config.Duration(time.Millisecond)
		}
		result := expect(t, request(t, files{"a": ""}, r), "errored", "odd errored", "a is unverified")
		wantText(t, result.Checks[0].Reason, reason)
	}
}

func TestAnInterruptedRunIsErrored(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, err := runner.Run(ctx, request(t, files{"a": ""}, rule("a", check("c", func(*checks.Pass) error { cancel(); return nil }))))
	if err != nil || result.Status != runner.Errored {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestRetryStartsAfresh(t *testing.T) {
	type key struct{}
	for retry, want := range map[int]runner.Status{1: runner.Errored, 2: runner.Verified, 5: runner.Verified} {
		calls := 0
		r := rule("a", check("flaky", func(pass *checks.Pass) error {
			call, _ := checks.Shared(pass.Tree, key{}, func() (int, error) { calls++; return calls, nil })
			switch call {
			case 1:
				pass.Report(checks.Finding{File: "a", Message: "not yet"})
			case 2:
				return errors.New("not yet")
			}
			return nil
		}))
		r.Retry = retry
		if result := run(t, request(t, files{"a": ""}, r)); result.Status != want || calls != min(retry+1, 3) {
			t.Errorf("retry %d: %s after %d calls", retry, result.Status, calls)
		}
	}
}

func TestChecksRunInParallelAndReportProgress(t *testing.T) {
	var both sync.WaitGroup
	both.Add(2)
	meet := func(*checks.Pass) error { both.Done(); both.Wait(); return nil }
	req := request(t, files{"a": ""}, rule("a", check("one", meet), check("two", meet)))
	var running []int
	req.Progress = func(titles []string) { running = append(running, len(titles)) }
	expect(t, req, "verified", "one passed", "two passed", "a is verified")
	if !slices.Equal(running, []int{2, 1, 0}) {
		t.Errorf("progress was %v", running)
	}
}

func TestWhichFilesMatch(t *testing.T) {
	tree := files{"a.md": "", "docs/b é.md": "", "docs/old/c.md": "", "docs2/d.md": "", "e.txt": "", "node_modules/f.md": ""}
	for _, c := range []struct {
		globs []string
		paths []string
		want  string
	}{
		{[]string{"**/*.md"}, nil, "a.md|docs/b é.md|docs/old/c.md|docs2/d.md"},
		{[]string{"!docs/old/** **/*.md"}, []string{"docs", "e.txt", "gone.md"}, "docs/b é.md"},
		{[]string{"*.md", "*.{md,txt}"}, nil, "a.md|e.txt"},
		{[]string{`./a.md /e.txt docs\old\*.md docs2/`}, nil, "a.md|docs/old/c.md|docs2/d.md|e.txt"},
		{[]string{"**"}, []string{"node_modules"}, "node_modules/f.md"},
		{[]string{"**"}, []string{}, ""},
	} {
		var calls []string
		list := check("list", func(pass *checks.Pass) error { calls = append(calls, strings.Join(pass.Files, "|")); return nil })
		req := request(t, tree)
		for _, globs := range c.globs {
			req.Config.AfterTool = append(req.Config.AfterTool, rule(globs, list))
		}
		req.Paths = c.paths
		if run(t, req); strings.Join(calls, " then ") != c.want {
			t.Errorf("%q on %q: calls were %q, want %q", c.globs, c.paths, calls, c.want)
		}
	}
}

func TestAnIdleGlobIsReportedOutsideHooks(t *testing.T) {
	idle := rule("docs/*.md a **/*.{js,ts} !nothing", passing("ok"))
	idle.Line = 7
	req := request(t, files{"a": "", "b": "", "docs/x/y.md": ""}, idle)
	req.Paths = []string{"b"}
	result := expect(t, req, "skipped", "gatepost.yaml:7 warning")
	wantText(t, result.Findings[0].Help, `"docs/**/*.md"`)
	req.Stage = runner.Stop
	expect(t, req, "skipped")
}

func TestStopRulesWait(t *testing.T) {
	slow := rule("a", passing("slow"))
	slow.When = config.Stop
	req := request(t, files{"a": "", "b": ""}, rule("*", passing("quick")), slow)
	req.Stage = runner.Edit
	result := expect(t, req, "incomplete", "quick passed", "a is unverified", "b is verified")
	if !slices.Equal(result.Waiting, []string{"slow"}) {
		t.Errorf("waiting: %q", result.Waiting)
	}
	req.Stage = runner.Stop
	expect(t, req, "verified", "quick passed", "slow passed", "a is verified", "b is verified")
}

type reach struct{ far bool }

func TestTrustAndOffline(t *testing.T) {
	var far bool
	program, web := passing("program"), check("web", func(pass *checks.Pass) error { far = checks.OptionsOf[reach](pass).far; return nil })
	program.StartsProgram, web.Network, web.Options = true, true, func() any { return &reach{far: true} }
	web.Restrict = func(any) any { return &reach{} }
	req := request(t, files{"a": ""}, rule("a", program, web))
	req.Env.Trusted = false
	result := expect(t, req, "incomplete", "program skipped", "web passed", "a is unverified")
	wantText(t, result.Checks[0].Reason, "gatepost trust")
	if far {
		t.Error("an untrusted rule's options took effect")
	}
	req.Config.AfterTool[0].Personal = true
	if expect(t, req, "verified", "program passed", "web passed", "a is verified"); !far {
		t.Error("a personal rule's options took no effect")
	}
	req.Env.Offline = true
	wantText(t, expect(t, req, "incomplete", "program passed", "web skipped", "a is unverified").Checks[1].Reason, "offline")
}

func TestOnly(t *testing.T) {
	req := request(t, files{"a": "bad"}, rule("a", words(), passing("ok")))
	req.Only = []string{"OK"}
	expect(t, req, "verified", "ok passed", "a is unverified")
	req.Only = []string{"diff.clean"}
	expect(t, req, "incomplete", ":0 warning")
	req.Only = []string{"links.intenral"}
	_, err := runner.Run(t.Context(), req)
	wantText(t, fmt.Sprint(err), `did you mean "links.internal"`)
}

func TestHashesAreTakenFirst(t *testing.T) {
	rewrite := check("rewrite", func(pass *checks.Pass) error { return os.WriteFile(pass.Abs("a"), []byte("after"), 0o600) })
	result := run(t, request(t, files{"a": "before"}, rule("a", rewrite)))
	if want := fmt.Sprintf("%x", sha256.Sum256([]byte("before"))); result.Artifacts[0].Hash != want {
		t.Errorf("the hash is %s", result.Artifacts[0].Hash)
	}
}

func TestNoCredentialLeavesTheRunner(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3", 12)
	leaky := check("leaky", func(pass *checks.Pass) error {
		pass.Report(checks.Finding{File: "a", Message: strings.Repeat(" ", 8180) + token, Help: token, Rule: token, Key: token})
		pass.Note("a", token)
		pass.Ran([]string{"tool", "--password", "aB3aB3", token}, 1)
		return errors.New(token)
	})
	if got := fmt.Sprintf("%+v", run(t, request(t, files{"a": ""}, rule("a", leaky)))); strings.Contains(got, "aB3") {
		t.Errorf("the result holds the token: %s", got)
	}
}

func TestSilencing(t *testing.T) {
	for content, silenced := range map[string]int{
		"bad <!-- gatepost:ignore words -->":                 1,
		"bad <!--gatepost:ignore words-->":                   1,
		"\ufeff# gatepost:ignore W1 it is quoted\r\nbad\r\n": 1,
		"  // gatepost:ignore other, words: why\nbad\nbad":   1,
		"bad # gatepost:ignore words\nbad":                   1,
		"# gatepost:ignore words\n\nbad":                     0,
		"bad # gatepost:ignore":                              0,
		"bad # gatepost:ignore other as in, words":           0,
		"bad gatepost:ignore words":                          0,
	} {
		result := run(t, request(t, files{"a": content}, rule("a", words())))
		if result.Silenced != silenced || len(result.Findings) != strings.Count(content, "bad")-silenced {
			t.Errorf("%q: %d silenced, left %v", content, result.Silenced, result.Findings)
		}
	}
}

func TestDefaultRules(t *testing.T) {
	req := request(t, files{"my [site]/hugo.toml": "contentDir = 'docs'", "my [site]/docs/a.md": ""})
	if !runner.RulesOf(req.Env, req.Config).Empty() {
		t.Error("a project's own rules do not replace the default ones")
	}
	rules := runner.DefaultRules(&checks.Tree{Env: req.Env}, builtin.All())
	for name, want := range map[string][2]string{
		"my [site]/docs/new/b.md": {"hugo.build", "terraform.plan"},
		"README.md":               {"links.internal", "lint.markdown"},
		"main.go":                 {"diff.clean", "links.internal"},
	} {
		var used []string
		for _, rule := range rules {
			for _, use := range rule.Checks {
				if rule.Match.Matches(name) {
					used = append(used, use.Check.Name)
				}
			}
		}
		if !slices.Contains(used, want[0]) || slices.Contains(used, want[1]) {
			t.Errorf("%s gets %q; want %s and not %s", name, used, want[0], want[1])
		}
	}
}

func TestUnreadableFrontMatterIsReportedOnce(t *testing.T) {
	build := check("build", func(pass *checks.Pass) error {
		pass.Report(checks.Finding{File: "a.md", Line: 9, Key: page.FaultKey, Message: "cannot parse"})
		return nil
	})
	tree := files{"a.md": "---\ntitle: a\n"}
	expect(t, request(t, tree, rule("*", build)), "failed", "build failed", "a.md:9 error", "a.md is failed")
	expect(t, request(t, tree, rule("*", frontmatter.Check, build)),
		"failed", "frontmatter.valid failed", "build failed", "a.md:1 error", "a.md is failed")
}

func TestAnExcerptShowsNoPartOfACredential(t *testing.T) {
	line := "see " + "ghp" + "_" + "q7Zk2LmX9vRt4BnY" + "c8WdJ3hF6sGp1AeU5oIx"
	quote := check("quote", func(pass *checks.Pass) error {
		pass.Report(checks.Finding{File: "a", Line: 1, Message: line[:20] + "…", Help: "…" + line[20:] + " goes"})
		return nil
	})
	got := run(t, request(t, files{"a": line}, rule("*", quote))).Findings[0]
	if got.Message != "see [redacted]…" || got.Help != "…[redacted] goes" {
		t.Errorf("got %q and %q", got.Message, got.Help)
	}
}
