package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gatepost/gatepost/internal/base/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func add(t *testing.T, l Ledger, entries ...Entry) {
	t.Helper()
	if err := l.Append(t.Context(), entries, func(*Entry) error { return nil }); err != nil {
		t.Error(err)
	}
}

// filled returns a ledger of n notes, with three to a segment.
func filled(t *testing.T, n int) Ledger {
	t.Helper()
	l := Ledger{dir: t.TempDir(), limit: 420}
	for i := range n {
		add(t, l, Entry{Event: Note, Result: fmt.Sprint("note-", i)})
	}
	return l
}

func faultsOf(t *testing.T, l Ledger) string {
	t.Helper()
	_, faults, err := l.Verify(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return strings.Trim(fmt.Sprint(faults), "[]")
}

func count(t *testing.T, l Ledger, from Position) (n int) {
	t.Helper()
	if _, err := l.Read(from, func(Entry) { n++ }); err != nil {
		t.Fatal(err)
	}
	return n
}

func rewrite(name string, change func([]string) []string) {
	lines := slices.Collect(strings.Lines(string(must(os.ReadFile(name)))))
	must(0, os.WriteFile(name, []byte(strings.Join(change(lines), "")), 0o600))
}

func TestVerifyFindsEveryChangeAcrossSegments(t *testing.T) {
	changes := map[string]func([]string, int) []string{
		"edit":       func(l []string, i int) []string { l[i] = strings.Replace(l[i], "note-", "other-", 1); return l },
		"remove":     func(l []string, i int) []string { return slices.Delete(l, i, i+1) },
		"repeat":     func(l []string, i int) []string { return slices.Insert(l, i, l[i]) },
		"swap":       func(l []string, i int) []string { l[i], l[(i+1)%3] = l[(i+1)%3], l[i]; return l },
		"insert":     func(l []string, i int) []string { return slices.Insert(l, i+1, "{}\n") },
		"cut":        func(l []string, i int) []string { l[i] = l[i][:40]; return l },
		"remove all": func([]string, int) []string { return nil },
		"reseal": func(l []string, i int) []string {
			entry := must(unseal("", []byte(l[i])))
			entry.Result = "forged"
			var line bytes.Buffer
			must(seal(&line, entry))
			l[i] = line.String()
			return l
		},
	}
	for name, change := range changes {
		for line := range 9 {
			l := filled(t, 9)
			if got := must(l.segments()); len(got) != 3 || faultsOf(t, l) != "" {
				t.Fatalf("segments %v, faults %q before any change", got, faultsOf(t, l))
			}
			rewrite(l.segmentFile(line/3+1), func(lines []string) []string { return change(lines, line%3) })
			if faultsOf(t, l) == "" {
				t.Errorf("%s of line %d went unnoticed", name, line+1)
			}
			if add(t, l, Entry{Event: Note}); faultsOf(t, l) == "" {
				t.Errorf("%s of line %d was hidden by the next append", name, line+1)
			}
		}
	}
}

func TestVerifyNamesThePlace(t *testing.T) {
	l := filled(t, 5)
	rewrite(l.segmentFile(2), func(lines []string) []string { return lines[:1] })
	if got, want := faultsOf(t, l), l.segmentFile(2)+": entry 5 was removed from the end"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	must(0, os.Remove(l.headFile()))
	if got := faultsOf(t, l); !strings.Contains(got, "head file is missing") {
		t.Errorf("without a head: %q", got)
	}
}

func TestWriterKilledAtAnyByte(t *testing.T) {
	for _, before := range []int{1, 3} { // Within a segment, and at its end.
		l := filled(t, before)
		head := must(os.ReadFile(l.headFile()))
		add(t, l, Entry{Event: Note}, Entry{Event: Note})
		last := l.segmentFile(len(must(l.segments())))
		content := must(os.ReadFile(last))
		start := len(content) - len(bytes.Join(slices.Collect(bytes.Lines(content))[before%3:], nil))
		for cut := len(content); cut >= start; cut -= 7 {
			for _, number := range must(l.segments()) {
				if l.segmentFile(number) > last {
					must(0, os.Remove(l.segmentFile(number)))
				}
			}
			must(0, os.WriteFile(l.headFile(), head, 0o600))
			must(0, os.WriteFile(last, content[:cut], 0o600))
			whole := before + bytes.Count(content[start:cut], []byte("\n"))
			if got := faultsOf(t, l); got != "" || count(t, l, Position{}) != whole {
				t.Fatalf("cut at %d: %d lines, faults %q", cut, count(t, l, Position{}), got)
			}
			add(t, l, Entry{Event: Note})
			if got := faultsOf(t, l); got != "" || count(t, l, Position{}) != whole+1 {
				t.Fatalf("append after a cut at %d: %d lines, faults %q", cut, count(t, l, Position{}), got)
			}
		}
	}
}

func TestParallelAppendsLoseNothing(t *testing.T) {
	l := filled(t, 0)
	var writers sync.WaitGroup
	for range 100 {
		writers.Go(func() { add(t, l, Entry{Event: Note}, Entry{Event: Note}) })
	}
	writers.Wait()
	if n, faults := count(t, l, Position{}), faultsOf(t, l); n != 200 || faults != "" {
		t.Errorf("%d lines, faults %q", n, faults)
	}
}

func TestReadResumes(t *testing.T) {
	for before := range 7 {
		l := filled(t, before)
		at := must(l.Read(Position{}, func(Entry) {}))
		for range 5 {
			add(t, l, Entry{Event: Note, Result: "later"})
		}
		if got := count(t, l, at); got != 5 {
			t.Errorf("after %d lines: read %d more, want 5", before, got)
		}
	}
	l := filled(t, 2)
	at := must(l.Read(Position{}, func(Entry) {}))
	rewrite(l.segmentFile(1), func(lines []string) []string { return lines[1:] })
	if _, err := l.Read(at, func(Entry) {}); !errors.Is(err, ErrMoved) {
		t.Errorf("reading on in a changed ledger: %v", err)
	}
}

func TestExpiredSegmentsStillVerify(t *testing.T) {
	l := filled(t, 8)
	err := l.Expire(time.Now().Add(time.Hour), func(through int64) error {
		add(t, l, Entry{Event: Expired, Through: through})
		return nil
	})
	if n, faults := count(t, l, Position{}), faultsOf(t, l); err != nil || n != 3 || faults != "" {
		t.Fatalf("%d lines, faults %q, error %v", n, faults, err)
	}
	rewrite(l.segmentFile(3), func(lines []string) []string { return lines[1:] })
	if got := faultsOf(t, l); !strings.Contains(got, "entry 7 was removed from the start") {
		t.Errorf("faults %q", got)
	}
}

func TestHeldLockEndsTheWait(t *testing.T) {
	t.Parallel()
	l := filled(t, 1)
	unlock := must(store.TryLock(filepath.Join(l.dir, "ledger.lock")))
	if err := l.Append(t.Context(), []Entry{{}}, nil); !errors.Is(err, store.ErrHeld) {
		t.Errorf("append behind a stuck holder: %v", err)
	}
	unlock()
	if add(t, l, Entry{}); count(t, l, Position{}) != 2 {
		t.Error("the abandoned wait kept the lock")
	}
}

func TestNewerFormatIsLeftAlone(t *testing.T) {
	l := filled(t, 1)
	rewrite(l.headFile(), func(lines []string) []string { return []string{"v2" + lines[0][2:]} })
	if err := l.Append(t.Context(), []Entry{{}}, nil); !errors.Is(err, store.ErrNewer) {
		t.Errorf("append with a newer head: %v", err)
	}
	rewrite(l.segmentFile(1), func(lines []string) []string { return append(lines, `{"v":2,"seq":"b"}`+"\n") })
	if _, err := l.Read(Position{}, func(Entry) {}); !errors.Is(err, store.ErrNewer) {
		t.Errorf("reading a newer line: %v", err)
	}
}
