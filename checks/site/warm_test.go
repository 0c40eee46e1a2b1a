package site_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/site"
	"github.com/gatepost/gatepost/checks/site/sitetest"
)

// warmProcess is a project's warm process, known by its address file.
type warmProcess struct {
	*testing.T
	addressFile string
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

// useOwnProgram puts a copy of gatepost-hugo first on PATH. Other test packages
// touch the shared one when they build it, which makes it count as another version.
func useOwnProgram(t *testing.T) {
	t.Helper()
	shared, err := site.Program()
	if err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(shared)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, filepath.Base(shared)), content, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// prewarm starts the warm process, and ends it with the test.
func prewarm(t *testing.T, env *checks.Env) warmProcess {
	t.Helper()
	t.Setenv("GATEPOST_WARM", "")
	useOwnProgram(t)
	env.Warm = true
	site.Prewarm(*env)
	w := warmProcess{T: t}
	eventually(t, "the warm process listens", func() bool {
		locks, _ := filepath.Glob(filepath.Join(env.CacheDir, "hugo", "warm", "*.lock"))
		for _, lock := range locks {
			w.addressFile = strings.TrimSuffix(lock, ".lock")
		}
		return w.socket() != ""
	})
	t.Cleanup(func() {
		_ = os.Remove(w.addressFile)
		w.awaitExit()
	})
	return w
}

func (w warmProcess) socket() string {
	socket, _ := os.ReadFile(w.addressFile)
	return string(socket)
}

func (w warmProcess) awaitExit() {
	lock := flock.New(w.addressFile + ".lock")
	defer lock.Close()
	eventually(w.T, "the warm process has exited", func() bool {
		free, _ := lock.TryLock()
		return free
	})
}

const linked = sitetest.Base + "-- content/a.md --\n[x](/b/#part)\n-- content/b.md --\n## Part\n"

func TestWarmProcessSeesEveryEdit(t *testing.T) {
	env, files := project(t, linked)
	warm := prewarm(t, &env)
	socket := warm.socket()
	for i, heading := range []string{"## Part\n", "## Port\n", "## Part\n"} {
		write(t, filepath.Join(env.Root, "content", "b.md"), heading) // Of one size, within one second.
		if got := brokenLinks(t, env, files); len(got) != i%2 {
			t.Errorf("with %q: got %q", heading, got)
		}
	}
	if warm.socket() != socket {
		t.Error("the process did not stay")
	}
	if info, err := os.Stat(filepath.Dir(socket)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("others may reach the socket: %v, %v", info, err)
	}
}

func TestWarmProcessExitsWithItsProjectOrSocket(t *testing.T) {
	for _, remove := range []func(checks.Env, warmProcess) error{
		func(env checks.Env, _ warmProcess) error { return os.RemoveAll(env.Root) },
		func(_ checks.Env, warm warmProcess) error { return os.Remove(warm.socket()) },
	} {
		env, _ := project(t, linked)
		warm := prewarm(t, &env)
		if err := remove(env, warm); err != nil {
			t.Fatal(err)
		}
		warm.awaitExit()
	}
}

func TestWarmProcessExitsWhenItsBuildIsGivenUp(t *testing.T) {
	env, files := project(t, endless)
	warm := prewarm(t, &env)
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if err := site.ReportBuild(ctx, newPass(t, env, files)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	warm.awaitExit()
}

func TestCheckRunsColdWhenTheWarmProcessDies(t *testing.T) {
	env, files := project(t, linked+"-- content/c.md --\n[x](/nope/)\n")
	warm := prewarm(t, &env)
	pass := newPass(t, env, files)
	if _, err := site.Load(t.Context(), pass); err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(warm.socket()); err != nil {
		t.Fatal(err)
	}
	warm.awaitExit()
	if err := site.ReportLinks(t.Context(), pass, nil); err != nil || len(pass.Outcome().Findings) != 1 {
		t.Errorf("got %v, %v", pass.Outcome().Findings, err)
	}

	// A process that is killed leaves its address behind.
	write(t, warm.addressFile, filepath.Join(t.TempDir(), "gone"))
	if got := brokenLinks(t, env, files); !slices.Equal(got, []string{"content/c.md /nope/"}) {
		t.Errorf("got %q", got)
	}
	eventually(t, "a new process listens", func() bool { return !strings.HasSuffix(warm.socket(), "gone") })
}

func TestWarmProcessCanBeTurnedOff(t *testing.T) {
	t.Setenv("GATEPOST_WARM", "0")
	env, files := project(t, linked)
	env.Warm = true
	site.Prewarm(env)
	brokenLinks(t, env, files)
	if _, err := os.Stat(filepath.Join(env.CacheDir, "hugo", "warm")); err == nil {
		t.Error("a warm process was started")
	}
}
