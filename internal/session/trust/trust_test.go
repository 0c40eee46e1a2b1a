package trust_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks/builtin"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/session/trust"
)

type fixture struct {
	*testing.T
	root string
}

func setUp(t *testing.T, personal, own string) fixture {
	t.Helper()
	f := fixture{t, project.Resolve(t.TempDir())}
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	f.must(userdir.WriteFile(filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "gatepost", "gatepost.yaml"),
		[]byte(personal)))
	if own != "" {
		f.write("gatepost.yaml", own)
	}
	return f
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) write(name, content string) {
	f.Helper()
	f.must(userdir.WriteFile(filepath.Join(f.root, name), []byte(content)))
}

func (f fixture) load() *trust.Settings {
	f.Helper()
	settings, err := trust.Load(f.root, builtin.All())
	f.must(err)
	return settings
}

func (f fixture) accept() {
	f.Helper()
	review, err := trust.Pending(f.root, builtin.All())
	f.must(err)
	f.must(review.Accept())
}

func TestWhatNeedsTrust(t *testing.T) {
	for _, c := range []struct{ personal, own, held string }{
		{"", "mode: observe", "mode"},
		{"mode: observe", "mode: enforce", ""},
		{"", "before_tool: {require_approval_for: [external_write, destructive, secret_access, out_of_scope, opaque]}", ""},
		{"", "before_tool: {require_approval_for: []}", "before_tool.require_approval_for"},
		{"before_tool: {require_approval_for: opaque}", "before_tool: {require_approval_for: [opaque, destructive]}",
			""},
		{"", "before_tool: {unknown_programs: needs_approval}", ""},
		{"before_tool: {unknown_programs: deny}", "before_tool: {unknown_programs: allow}",
			"before_tool.unknown_programs"},
		{"", "before_tool: {writable: ~/}", "before_tool.writable"},
		{"", "before_tool: {policies: rules}", ""},
		{"", "before_tool: {policies: ../elsewhere}", "before_tool.policies"},
		{"", "scopes: {a: {tools: read}}", ""},
		{"scopes: {a: {tools: read}}", "scopes: {a: {tools: shell}}", "scopes"},
		{"", "after_tool: {match: {artifact: a}, checks: links.internal}", ""},
		{"", "after_tool: {match: {artifact: a}, checks: terraform.plan}", "the terraform.plan check"},
		{"", "hugo: {dir: site}", ""},
		{"", "hugo: {binary: ./hugo}", "hugo.binary"},
		{"", "vault: {dir: ~/notes}", "vault"},
		{"", "notify: {telegram: {chat_id: 1}}", "notify"},
		{"", "approval_owner: {telegram: 1}", "approval_owner.telegram"},
		{"", "context: {content: hello}", "context"},
		{"", "before_tool: {ask: {path: a}, deny: {command: b}}", ""},
		{"", "before_tool: {observe: deletes}", "before_tool.observe"},
		{"", "audit: {file: a}", "audit"},
	} {
		t.Run(c.own, func(t *testing.T) {
			if got := strings.Join(setUp(t, c.personal, c.own).load().HeldBack, ", "); got != c.held {
				t.Errorf("held back %q, want %q", got, c.held)
			}
		})
	}
}

func TestPersonalSettingsNeedNoTrust(t *testing.T) {
	cfg := setUp(t, "before_tool: {allow: [command: git push]}",
		"before_tool: {allow: [command: npm publish]}").load().Config
	if want := []config.Exception{{Command: "git push"}}; !slices.Equal(cfg.BeforeTool.Allow, want) {
		t.Errorf("got %v, want %v", cfg.BeforeTool.Allow, want)
	}
}

func TestTrustIsBoundToContent(t *testing.T) {
	for name, c := range map[string]struct {
		file, content      string
		settings, programs bool
	}{
		"a page":           {"content/a.md", "text", true, true},
		"the site's title": {"hugo.toml", "baseURL = 'https://example.com/'\ntitle = 'New'", true, true},
		"what Hugo may run": {"hugo.toml", "baseURL = 'https://example.com/'\n[Security.exec]\nallow = ['.*']", true,
			false},
		"a security file": {"config/_default/security.yaml", "exec: {allow: ['.*']}", true, false},
		"PostCSS's code":  {"postcss.config.js", "run()", true, false},
		"a context file":  {"rules.md", "other", false, false},
		"a new policy":    {".gatepost/policy/p.rego", "package gatepost.gates.p", false, false},
		"a comment":       {"gatepost.yaml", "context: {content_file: rules.md} # new", false, false},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t, "", "context: {content_file: rules.md}")
			f.write("rules.md", "rules")
			f.write("hugo.toml", "baseURL = 'https://example.com/'")
			f.accept()
			f.write(c.file, c.content)
			settings := f.load()
			if got := len(settings.Config.Context) == 1; got != c.settings || settings.Programs() != c.programs {
				t.Errorf("settings trusted %v, programs %v; want %v, %v", got, settings.Programs(), c.settings,
					c.programs)
			}
		})
	}
}

func TestGatepostTrustsOnlyItsOwnWrites(t *testing.T) {
	const theirs, ours = "mode: observe\n", "mode: observe\nstop_rounds: 1\n"
	f := setUp(t, "", ours)
	if trusted, err := trust.RecordEdit(f.root, []byte(theirs), []byte(ours)); trusted || err != nil ||
		len(f.load().HeldBack) == 0 {
		t.Errorf("an edit of an untrusted file gave trust (%v, %v)", trusted, err)
	}
	if trusted, err := trust.RecordEdit(f.root, nil, []byte(ours)); !trusted || err != nil ||
		len(f.load().HeldBack) > 0 {
		t.Errorf("a new file is not trusted (%v, %v)", trusted, err)
	}
	if f.load().Programs() {
		t.Error("writing gatepost.yaml let Hugo start the project's programs")
	}
}

func TestOpensVersion1AndRefusesALaterOne(t *testing.T) {
	f := setUp(t, "", "mode: observe\n")
	f.accept()
	records, err := filepath.Glob(filepath.Join(os.Getenv("XDG_STATE_HOME"), "gatepost", "trust", "*.json"))
	f.must(err)
	stored, err := os.ReadFile(filepath.Join("testdata", "v1.json"))
	f.must(err)

	f.must(userdir.WriteFile(records[0], stored))
	if f.load().Config.Mode != config.Observe {
		t.Error("a version 1 record gives no trust")
	}
	f.must(userdir.WriteFile(records[0], []byte(strings.Replace(string(stored), `"v":1`, `"v":2`, 1))))
	if _, err := trust.Pending(f.root, builtin.All()); err == nil || !strings.Contains(err.Error(), "newer") ||
		f.load().Config.Mode == config.Observe {
		t.Errorf("a version 2 record was read: %v", err)
	}
}

func TestOnlyATrustedProjectSwitchesAllChecksOff(t *testing.T) {
	for _, own := range []string{"after_tool: []", "after_tool: {match: {artifact: a}, checks: terraform.plan}"} {
		f := setUp(t, "", own)
		if f.load().Config.OwnRules {
			t.Errorf("%s replaces the default rules without trust", own)
		}
		if f.accept(); !f.load().Config.OwnRules {
			t.Errorf("%s does not replace the default rules with trust", own)
		}
	}
}

func TestWorktreesInheritTrustForIdenticalContent(t *testing.T) {
	f := setUp(t, "", "mode: observe\n")
	git := func(args ...string) {
		t.Helper()
		command := exec.CommandContext(t.Context(), "git",
			append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
		command.Dir = f.root
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args[0], err, output)
		}
	}
	folder := func() fixture { return fixture{t, filepath.Join(project.Resolve(t.TempDir()), "copy")} }
	trusted := func(f fixture) bool { return f.load().Config.Mode == config.Observe && f.load().Programs() }
	worktree, clone, impostor := folder(), folder(), folder()
	git("init")
	git("add", ".")
	git("commit", "-m", "start")
	git("worktree", "add", "--detach", worktree.root)
	git("clone", ".", clone.root)
	f.must(os.CopyFS(impostor.root, os.DirFS(worktree.root)))
	if trusted(worktree) {
		t.Error("a worktree is trusted before its repository is")
	}
	f.accept()
	if !trusted(worktree) || trusted(clone) || trusted(impostor) {
		t.Errorf("trusted: worktree %v, clone %v, copy of the worktree %v", trusted(worktree), trusted(clone),
			trusted(impostor))
	}
	clone.write(".git/worktrees/a/gitdir", filepath.Join(f.root, ".git"))
	if trusted(clone) {
		t.Error("a repository gained trust by listing a trusted one as its worktree")
	}
	worktree.write(".gatepost/policy/data.json", "{}")
	if trusted(worktree) {
		t.Error("a worktree with other policies is trusted")
	}
	f.must(os.RemoveAll(filepath.Join(worktree.root, ".gatepost")))
	if f.must(trust.Revoke(worktree.root)); trusted(worktree) || !trusted(f) {
		t.Error("revoking a worktree's trust must end it there, and only there")
	}
}

func TestOnlyTheAcceptedReceiversOutlastAChange(t *testing.T) {
	const accepted = "approval_owner: {telegram: [7]}\nnotify: {telegram: {chat_id: 1}}\n"
	f := setUp(t, "", accepted)
	if settings := f.load(); settings.Lapsed || settings.Config.Notify.Telegram != nil {
		t.Errorf("a project that was never trusted has %+v", settings.Config.Notify)
	}
	f.accept()
	f.write("gatepost.yaml", "approval_owner: {telegram: [8]}\nnotify: {telegram: {chat_id: 2}}\n")
	lapsed := f.load().Config
	f.write("gatepost.yaml", "notify: [")
	for _, cfg := range []*config.Config{lapsed, trust.Receivers(f.root, builtin.All())} {
		chat, owners := cfg.Notify.Telegram, cfg.ApprovalOwner.Telegram
		if chat == nil || chat.ChatID != 1 || len(owners) != 1 || owners[0] != 7 || cfg.Notify.Warning == "" {
			t.Errorf("got %+v, chat %+v and owners %v", cfg.Notify, chat, owners)
		}
	}
}
