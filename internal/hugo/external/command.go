package external

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gatepost/gatepost/internal/base/proc"
	"github.com/gatepost/gatepost/internal/hugo/build"
)

// command runs a hugo program on one state of a site.
type command struct {
	spec    build.Spec
	program string
	site    *build.Site
	// published is the folder that the site is rendered to.
	published string
	// copyRoot stands for the root of the disk if the site has been copied.
	copyRoot string
	// static holds, by address, what is needed of the published files that a static folder has too.
	static map[string][]byte
	mu     sync.Mutex
}

// errLogged says that Hugo logged errors but did its work.
var errLogged = errors.New("hugo logged errors")

// maxOutput leaves room for the list of a very large site's pages.
const maxOutput = 256 << 20

// runOnSite runs a hugo command that reads the site, and returns its output.
func (c *command) runOnSite(ctx context.Context, args ...string) (stdout string, err error) {
	// Hugo creates this file if the site mounts it, whatever the settings.
	stats := filepath.Join(c.spec.SiteDir(), "hugo_stats.json")
	if _, err := os.Lstat(stats); err != nil {
		defer os.Remove(stats)
	}
	err = c.spec.SpareGoMod(func(searchPath string) (err error) {
		stdout, err = c.runWith(ctx, append(c.environment(), "PATH="+searchPath), args)
		return err
	})
	return stdout, err
}

// environment holds the settings that keep Hugo out of the project. Unlike
// flags, every command of every version takes them.
func (c *command) environment() []string {
	env := []string{
		"HUGO_ENVIRONMENT=" + c.spec.HugoEnvironment(),
		"HUGO_CLOCK=" + c.spec.Now.Format(time.RFC3339),
		"HUGO_CACHEDIR=" + c.spec.HugoCacheDir(),
		"HUGO_RESOURCEDIR=" + c.spec.GeneratedDir(),
		"HUGO_BUILD_USERESOURCECACHEWHEN=never",
		"HUGO_PUBLISHDIR=" + c.published,
		"HUGO_NOBUILDLOCK=true",
		"HUGO_BUILD_WRITESTATS=false",
		"HUGO_BUILD_BUILDSTATS_ENABLE=false",
		"HUGO_BUILD_NOJSCONFIGINASSETS=true",
		"NO_COLOR=1",
	}
	if c.spec.Offline {
		env = append(env, "HUGO_SECURITY_HTTP_URLS=none", "HUGO_MODULE_PROXY=off")
	}
	for key, value := range c.site.ExampleSettings {
		env = append(env, fmt.Sprint("HUGO_", strings.ToUpper(key), "=", value))
	}
	if c.copyRoot != "" {
		env = append(env, "HUGO_ENABLEGITINFO=false")
	}
	return env
}

var (
	entryStart = regexp.MustCompile(`(?m)^(ERROR|WARN|Error:) +(?:\d{4}/\d\d/\d\d [\d:]+ )?`)
	summary    = regexp.MustCompile(`(?i)^(?:\w[\w ]*: )*logged \d+ error`)
)

func (c *command) runWith(ctx context.Context, env, args []string) (string, error) {
	result, err := runWatched(ctx, proc.Spec{
		Argv: append([]string{c.program}, args...),
		Dir:  inCopy(c.copyRoot, c.spec.SiteDir()), Env: env, MaxOutput: maxOutput,
	})
	if errors.Is(err, errDeadlock) {
		return "", err
	}
	if err != nil {
		return "", fmt.Errorf("%srun %s: %w", build.Crash, c.program, err)
	}
	log := string(result.Stderr)
	if len(args) > 0 && strings.HasPrefix(args[0], "-") {
		log = string(result.Stdout) + "\n" + log // Older versions log a build to standard output.
	}
	problems := parseLog(c.original(log))
	if result.ExitCode == 0 {
		c.site.Report(problems...)
		return string(result.Stdout), nil
	}
	// Warnings may follow the error at which Hugo gave up.
	slices.SortStableFunc(problems, func(a, b build.Problem) int { return cmp.Compare(rank(a), rank(b)) })
	if len(problems) == 0 || problems[len(problems)-1].Warning {
		return "", fmt.Errorf("%s%s exited with status %d: %s", build.Crash, c.program, result.ExitCode,
			strings.TrimSpace(log))
	}
	last := problems[len(problems)-1].Text
	c.site.Report(problems[:len(problems)-1]...)
	if summary.MatchString(last) {
		return string(result.Stdout), errLogged
	}
	return "", errors.New(last)
}

func rank(problem build.Problem) int {
	if problem.Warning {
		return 0
	}
	return 1
}

// parseLog returns the errors and warnings in Hugo's log.
func parseLog(log string) []build.Problem {
	var problems []build.Problem
	starts := entryStart.FindAllStringSubmatchIndex(log, -1)
	for i, start := range starts {
		end := len(log)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		problem := build.Problem{Text: strings.TrimSpace(log[start[1]:end]), Warning: log[start[2]:start[3]] == "WARN"}
		if problem.IsBrokenRef() {
			problem.Text, _, _ = strings.Cut(problem.Text, "\n")
		}
		if problem.Warning {
			problem.Text, _, _ = strings.Cut(problem.Text, "\n") // The rest may be Hugo's table of figures.
		}
		problems = append(problems, problem)
	}
	return problems
}

// original rewrites the paths of the site's copy as those of the site.
func (c *command) original(text string) string {
	if c.copyRoot == "" {
		return text
	}
	return strings.ReplaceAll(text, c.copyRoot, filepath.VolumeName(c.spec.Root))
}
