package activity_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gatepost/gatepost/internal/session/activity"
)

// lines are of one run: an hour of 2 March each, and one on the 4th.
func lines() (all []string) {
	for i, fields := range []string{
		`"event":"before_tool","decision":"allow","subject":"ls"`,
		`"event":"before_tool","decision":"needs_approval","rules":["git"],"subject":"declined","external":true,"action":"a"`,
		`"event":"before_tool","decision":"allow","subject":"failed","external":true,"action":"b"`,
		`"event":"after_tool","action":"b","status":"failed"`,
		`"event":"before_tool","decision":"allow","subject":"git push <b>\u001b[2J","external":true,"action":"b"`,
		`"event":"after_tool","action":"b","status":"succeeded"`,
		`"event":"checked","status":"failed"`,
		`"event":"checked","status":"verified"`,
		`"event":"before_tool","decision":"deny","observed":true,"rules":["git","own"],"subject":"<script>"`,
	} {
		at := time.Date(2026, 3, 2+i/8*2, i, 0, 0, 0, time.Local).Format(time.RFC3339)
		all = append(all, fmt.Sprintf(`{"ts":%q,"run_id":"r","user":"u","host":"h",%s}`, at, fields))
	}
	return all
}

func read(t *testing.T, content string, since time.Time) *activity.Report {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "audit.jsonl.1"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	report, err := activity.Read(t.Context(), []string{dir}, since)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestOrderAndRepeatsChangeNothing(t *testing.T) {
	const want = `All that is recorded. Runs: 1. Calls: 5. Stopped: 1. Only observed: 1. Published: 1.

STOPPED  OBSERVED  RULE                LATEST
      1         1  git                 <script>
      0         1  own                 <script>

2026-03-02 00:00  r (u@h): verified; calls: 5, stopped: 1
  published, outcome succeeded: git push <b>\x1b[2J

Lines that could not be read: 1
`
	for seed := range uint64(20) {
		mixed := append(append(lines(), lines()[:seed%9]...), "", `{"torn`)
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })
		var got strings.Builder
		if err := read(t, "\ufeff"+strings.Join(mixed, "\r\n"), time.Time{}).WriteText(&got); err != nil ||
			got.String() != want {
			t.Fatalf("seed %d: %v\n%s", seed, err, got.String())
		}
	}
}

func TestDaysAndSince(t *testing.T) {
	content := strings.Join(lines(), "\n")
	if days := fmt.Sprint(read(t, content, time.Time{}).Days); days != "[{2026-03-02 {4 1 0}} {2026-03-03 {0 0 0}} {2026-03-04 {1 0 1}}]" {
		t.Errorf("days: %s", days)
	}
	if late := read(t, content, time.Date(2026, 3, 3, 0, 0, 0, 0, time.Local)); late.Calls != 1 || late.Published != 0 {
		t.Errorf("since the 3rd: %+v", late)
	}
}

func TestThePageHoldsCommandsAsText(t *testing.T) {
	for content, want := range map[string]string{strings.Join(lines(), "\n"): "git push &lt;b&gt;",
		"": "No calls were recorded"} {
		var page strings.Builder
		if err := read(t, content, time.Time{}).WriteHTML(&page); err != nil {
			t.Fatal(err)
		}
		if got := page.String(); !strings.Contains(got, want) || strings.Contains(got, "<script") ||
			strings.Contains(got, "Zgotmpl") {
			t.Errorf("want %q and no script in\n%s", want, got)
		}
	}
}
