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
	"github.com/gatepost/gatepost/internal/base/second"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// warmProcess is a project's warm process, known by its socket.
type warmProcess struct {
	*testing.T
	socket string
	// lock is the file that the process keeps locked, even once it has lost its name.
	lock string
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
	shared, err := second.Path()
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
	env.Warm, env.Quick = true, true
	site.Prewarm(*env)
	w := warmProcess{T: t}
	eventually(t, "the warm process listens", func() bool {
		locks, _ := filepath.Glob(filepath.Join(env.CacheDir, "hugo", "warm", "*.lock"))
		for _, lock := range locks {
			w.socket = strings.TrimSuffix(lock, ".lock")
		}
		return w.listens()
	})
	w.lock = filepath.Join(t.TempDir(), "lock")
	if err := os.Link(w.socket+wire.LockSuffix, w.lock); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = os.Remove(w.socket)
		w.awaitExit()
	})
	return w
}

// listens reports whether a process answers at the socket.
func (w warmProcess) listens() bool {
	connection, err := wire.Dial(w.socket)
	return err == nil && connection.Close() == nil
}

func (w warmProcess) awaitExit() {
	lock := flock.New(w.lock)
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
	for i, heading := range []string{"## Part\n", "## Port\n", "## Part\n"} {
		write(t, filepath.Join(env.Root, "content", "b.md"), heading) // Of one size, within one second.
		if got := brokenLinks(t, env, files); len(got) != i%2 {
			t.Errorf("with %q: got %q", heading, got)
		}
	}
	if free, _ := flock.New(warm.lock).TryLock(); free {
		t.Error("the process did not stay")
	}
	if info, err := os.Stat(filepath.Dir(warm.socket)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("others may reach the socket: %v, %v", info, err)
	}
}

func TestWarmProcessExitsWithItsProjectOrSocket(t *testing.T) {
	for _, remove := range []func(checks.Env, warmProcess) error{
		func(env checks.Env, _ warmProcess) error { return os.RemoveAll(env.Root) },
		func(_ checks.Env, warm warmProcess) error { return os.Remove(warm.socket) },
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
	env, files := project(t, endless+"-- content/_index.md --\n")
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
	if err := os.Remove(warm.socket); err != nil {
		t.Fatal(err)
	}
	warm.awaitExit()
	if err := site.ReportLinks(t.Context(), pass, nil); err != nil || len(pass.Outcome().Findings) != 1 {
		t.Errorf("got %v, %v", pass.Outcome().Findings, err)
	}

	// A process that is killed leaves its socket behind.
	write(t, warm.socket, "")
	if got := brokenLinks(t, env, files); !slices.Equal(got, []string{"content/c.md /nope/"}) {
		t.Errorf("got %q", got)
	}
	eventually(t, "a new process listens", warm.listens)
}

func TestWarmProcessCanBeTurnedOff(t *testing.T) {
	t.Setenv("GATEPOST_WARM", "0")
	env, files := project(t, linked)
	env.Warm, env.Quick = true, true
	site.Prewarm(env)
	brokenLinks(t, env, files)
	if _, err := os.Stat(filepath.Join(env.CacheDir, "hugo", "warm")); err == nil {
		t.Error("a warm process was started")
	}
}

func TestStoppedWarmProcessIsReplaced(t *testing.T) {
	env, files := project(t, linked+"-- content/c.md --\n[x](/nope/)\n")
	warm := prewarm(t, &env)
	wire.Dismiss(warm.socket)
	warm.awaitExit()

	// A stopped process keeps its lock and its socket, and never answers.
	lock := flock.New(warm.socket + wire.LockSuffix)
	defer lock.Close()
	listener, err := wire.Listen(warm.socket)
	if err != nil || lock.Lock() != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	for range 2 {
		if got := brokenLinks(t, env, files); !slices.Equal(got, []string{"content/c.md /nope/"}) {
			t.Errorf("got %q", got)
		}
	}
	if !warm.listens() {
		t.Error("no process took the stopped one's place")
	}
}

func TestWarmProcessesAreFew(t *testing.T) {
	env, files := project(t, linked)
	first := prewarm(t, &env)
	sockets := func() []string {
		locks, _ := filepath.Glob(filepath.Join(env.CacheDir, "hugo", "warm", "*"+wire.LockSuffix))
		return locks
	}
	t.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+t.TempDir())
	if brokenLinks(t, env, files); len(sockets()) != 1 {
		t.Errorf("another PATH gave the processes %q", sockets())
	}
	for range 5 {
		other, _ := project(t, linked)
		other.CacheDir, other.Warm, other.Quick = env.CacheDir, true, true
		brokenLinks(t, other, files)
	}
	first.awaitExit()
	if len(sockets()) != 4 {
		t.Errorf("six projects have the processes %q", sockets())
	}
}

func TestVerdictNeverComesFromAWarmProcess(t *testing.T) {
	t.Setenv("GATEPOST_WARM", "")
	env, files := project(t, linked)
	env.Warm = true
	brokenLinks(t, env, files)
	if _, err := os.Stat(filepath.Join(env.CacheDir, "hugo", "warm")); err == nil {
		t.Error("a warm process was started")
	}
}
