//go:build linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

// Every hook call pays for the initialisers of all that gatepost links. What they
// allocate is the same on every run, unlike the time that they take.
func TestOnlyListedPackagesWorkAtStart(t *testing.T) {
	const list, trivialBytes = "testdata/initialisers.txt", 1024
	content, err := os.ReadFile(list)
	if err != nil {
		t.Fatal(err)
	}
	allowedKiB := map[string]int{}
	for line := range strings.Lines(string(content)) {
		if name, limit, _ := strings.Cut(strings.TrimSpace(line), " "); name != "#" {
			allowedKiB[name], _ = strconv.Atoi(limit)
		}
	}
	bin, err := testbin.Build("gatepost")
	if err != nil {
		t.Fatal(err)
	}
	program := exec.Command(filepath.Join(bin, "gatepost"), "version")
	program.Env = []string{"GODEBUG=inittrace=1"}
	trace, err := program.CombinedOutput()
	initialisers := regexp.MustCompile(`(?m)^init (\S+) @.* (\d+) bytes`).FindAllStringSubmatch(string(trace), -1)
	if err != nil || len(initialisers) == 0 {
		t.Fatalf("no initialiser was traced: %v\n%s", err, trace)
	}
	if at := strings.Index(string(trace), "app/internal/start"); at < 0 || at > strings.Index(string(trace), "init os ") {
		t.Errorf("the package start must be initialised before nearly all others, so it may import little:\n%s", trace)
	}
	for _, found := range initialisers {
		if bytes, _ := strconv.Atoi(found[2]); bytes > max(trivialBytes, allowedKiB[found[1]]<<10) {
			t.Errorf("%s allocates %d bytes at start, where %s allows %d KiB; do that work on first use, or in gatepost-hugo",
				found[1], bytes, list, allowedKiB[found[1]])
		}
	}
}
