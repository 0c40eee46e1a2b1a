package facts

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts/generated"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// effort bounds the look ahead of a recursive search: the folder entries that are
// listed, nearest first, and the files and bytes that are read, likeliest first.
type effort struct{ entries, files, bytes int }

// search is a grep or the search tool, as far as it decides which lines are printed.
type search struct {
	*finder
	command int
	// patterns are in Go's syntax. With none, every line may be printed.
	patterns []string
	// context is the number of lines that are printed around a match.
	context                   int
	include, exclude          []string
	skipsHidden, skipsIgnored bool
	// isExact is set if it prints no more than the lines that the patterns match, and
	// inverts if it prints just the other lines.
	isExact, inverts bool
	// lister, if set, is the search that chooses the files, as grep -l does.
	lister *search
}

// searchOf returns the search that a command makes, or nil. A nil command is the tool.
func (f *finder) searchOf(c *call) *search {
	if c == nil {
		if f.found.Tool != event.Search {
			return nil
		}
		e := event.Event{Args: f.found.Args}
		s := &search{finder: f, command: NoCommand, patterns: []string{"(?i)" + e.Arg("pattern")}, skipsIgnored: true}
		s.narrow(e.Arg("glob"))
		return s
	}
	if c.args.Name != "grep" && c.args.Name != "rg" && c.args.Name != "git.grep" {
		return nil
	}
	isRipgrep := c.args.Name == "rg"
	s := &search{finder: f, command: c.index, exclude: slices.Concat(c.args.Options["--exclude"],
		c.args.Options["--exclude-dir"]),
		skipsHidden: isRipgrep && !c.args.Has("--hidden", "-.", "-uu", "-uuu") &&
			len(c.args.Values(usage.Include)) == 0,
		skipsIgnored: isRipgrep && !c.args.Has("--no-ignore", "-u") && len(c.args.Values(usage.Include)) == 0}
	s.skipsIgnored = s.skipsIgnored || c.args.Name == "git.grep"
	hasOnly := func(flags string) bool {
		return !slices.ContainsFunc(c.args.Flags, func(flag string) bool {
			return !strings.Contains(" -E -F -H -e -h -i -m -n -s --color "+flags+" ", " "+flag+" ")
		})
	}
	patterns := c.args.Values(usage.Pattern)
	isPlain := shell.Known(strings.Join(patterns, "")) && !strings.Contains(strings.Join(patterns, ""), "\n")
	s.inverts = isPlain && c.args.Has("-v") && hasOnly("-v")
	s.isExact = isPlain && hasOnly("-w -x")
	s.narrow(c.args.Values(usage.Include)...)
	for _, flag := range [...]string{"-A", "-B", "-C", "--context", "--after-context", "--before-context"} {
		lines, _ := strconv.Atoi(c.option(flag))
		s.context = max(s.context, lines)
	}
	for _, flag := range c.args.Flags {
		lines, _ := strconv.Atoi(flag[1:]) // As in grep -3.
		s.context = max(s.context, lines)
	}
	for _, pattern := range patterns {
		switch {
		case !shell.Known(pattern) || c.args.Has("-v", "--invert-match") && !s.inverts:
			pattern = ""
		case c.args.Has("-F", "--fixed-strings") || c.name == "fgrep":
			pattern = regexp.QuoteMeta(pattern)
		case !isRipgrep && c.name != "egrep" && !c.args.Has("-E", "-P", "--extended-regexp"):
			pattern = fromBasicRegexp(pattern)
		}
		if c.args.Has("-i", "--ignore-case", "-S", "--smart-case") {
			pattern = "(?i)" + pattern
		}
		s.patterns = append(s.patterns, pattern)
	}
	return s
}

// filterOf returns the grep that takes all the output of a plain cat, or else the
// command itself.
func (f *finder) filterOf(c *call) *call {
	if c == nil || c.name != "cat" || len(c.args.Flags) > 0 || f.found.Commands[c.index].Stdout != Pipe {
		return c
	}
	filter := c
	for i, command := range f.found.Commands {
		switch next := f.calls[i]; {
		case !slices.Contains(command.Upstream, c.index):
		case filter == c && next.args.Name == "grep" && len(next.args.Values(usage.Read)) == 0 &&
			len(command.Unknown) == 0:
			filter = next
		case filter == c || !slices.Contains(command.Upstream, filter.index):
			return c
		}
	}
	return filter
}

func (s *search) narrow(globs ...string) {
	for _, glob := range globs {
		if rest, excludes := strings.CutPrefix(glob, "!"); excludes {
			s.exclude = append(s.exclude, strings.TrimSuffix(rest, "/**"))
		} else if glob != "" {
			s.include = append(s.include, glob)
		}
	}
}

// narrowToListed narrows the search to the files that another command lists, given
// the pattern for their names.
func (s *search) narrowToListed(pattern string) {
	if part, ok := s.session.Sole(pattern); ok {
		for _, producer := range part.Producers {
			c := s.calls[producer]
			if lister := s.searchOf(c); lister != nil {
				s.lister, s.skipsHidden, s.skipsIgnored = lister, lister.skipsHidden, lister.skipsIgnored
				s.include, s.exclude = append(s.include, lister.include...), append(s.exclude, lister.exclude...)
				return
			} else if c.args.Name == "git.ls-files" && c.args.Has("-o", "--others") {
				s.skipsIgnored = c.args.Has("--exclude-standard")
				return
			}
		}
	}
	s.narrow(pattern)
}

// fromBasicRegexp swaps the characters that grep takes as special only when escaped.
func fromBasicRegexp(pattern string) string {
	pairs := []string{`\\`, `\\`, `\<`, `\b`, `\>`, `\b`}
	for special := range strings.SplitSeq("|(){}+?", "") {
		pairs = append(pairs, `\`+special, special, special, `\`+special)
	}
	return strings.NewReplacer(pairs...).Replace(pattern)
}

// prints reports whether the search prints any of the lines around part of a text.
func (s *search) prints(text string, start, end int) bool {
	for range min(s.context, len(text)) + 1 {
		start = max(0, strings.LastIndexByte(text[:start], '\n'))
		line, _, _ := strings.Cut(text[end:], "\n")
		end = min(len(text), end+len(line)+1)
	}
	lines := strings.Trim(text[start:end], "\r\n")
	matches := slices.ContainsFunc(s.patterns, func(pattern string) bool {
		expression, err := regexp.Compile("(?m)" + pattern)
		return err != nil && !s.inverts || err == nil && expression.MatchString(lines)
	})
	if s.inverts {
		return !matches || strings.Contains(lines, "\n")
	}
	return matches || len(s.patterns) == 0
}

// credentialIn returns the kind of a credential that the search would print from a
// file, or "". In a secret file, a value's name is enough to give it away.
func (s *search) credentialIn(file, text string) string {
	const maxTried = 200
	for i, match := range secret.FindIn(file, text) {
		if !match.Doubtful && (i > maxTried || s.prints(text, match.Start, match.End)) {
			return match.Kind
		}
	}
	if !secret.IsFile(file) {
		return ""
	}
	start, tried := 0, 0
	for line := range strings.Lines(text) {
		end := start + len(strings.TrimRight(line, "\r\n"))
		if secret.Redact(line) != line {
			if tried++; tried > maxTried || s.prints(text, start, end) {
				return secretValue
			}
		}
		start += len(line)
	}
	return ""
}

// effort returns how far to look. Reading a whole tree would cost many times as
// much as the decision, so more is read only for a pattern that speaks of secrets.
func (s *search) effort() effort {
	if s.seeksSecrets() {
		return effort{entries: 5_000, files: 200, bytes: 1 << 20}
	}
	return effort{entries: 500, files: 32, bytes: 128 << 10}
}

func (s *search) seeksSecrets() bool { return speaksOfSecrets(strings.Join(s.patterns, " ")) }

func speaksOfSecrets(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{
		"key", "token", "secret", "passw", "credential", "bearer", "ghp_", "sk-", "sk_", "akia", "xox", "_url",
		"private",
	}, func(word string) bool { return strings.Contains(text, word) })
}

// folder adds the files below a folder from which the search would print a credential.
func (s *search) folder(dir string) {
	limit, found := s.effort(), 0
	files := s.candidates(dir, limit.entries)
	for _, file := range files[:min(len(files), limit.files)] {
		if limit.bytes <= 0 || found == maxNamed {
			return
		}
		text := s.scan(file, min(limit.bytes, maxScannedFile/4))
		limit.bytes -= len(text)
		if kind := s.credentialIn(file, text); kind != "" &&
			(s.lister == nil || s.lister.prints(text, 0, len(text))) && !s.isSkipped(file) {
			s.addCredential(file, kind, s.command, Read)
			found++
		}
	}
}

func (s *search) isSkipped(file string) bool {
	repo := s.repository(path.Dir(file))
	if !s.skipsIgnored || repo == nil {
		return false
	}
	_, err := repo.Git(s.ctx, "check-ignore", "--quiet", "--", file)
	return err == nil
}

// candidates lists the files that the search reads: secret files first, then files
// of settings, then the others.
func (s *search) candidates(top string, limit int) []string {
	var secrets, settings, others []string
	for queue := []string{top}; len(queue) > 0 && limit > 0; queue = queue[1:] {
		entries, _ := s.world.List(queue[0], limit)
		limit -= max(len(entries), 8) // Opening a folder costs as much as listing some files.
		for _, entry := range entries {
			name := entry.Name()
			switch file := queue[0] + "/" + name; {
			case name == ".git" || s.skipsHidden && name[0] == '.' || matchesAny(s.exclude, name):
			case entry.IsDir():
				if sign, _ := generated.Of(name + "/"); sign != generated.Certain {
					queue = append(queue, file)
				}
			case !entry.Type().IsRegular() || len(s.include) > 0 && !matchesAny(s.include, name):
			case secret.IsFile(name):
				secrets = append(secrets, file)
			case isSettingsFile(name):
				settings = append(settings, file)
			default:
				others = append(others, file)
			}
		}
	}
	return slices.Concat(secrets, settings, others)
}

func isSettingsFile(name string) bool {
	const endings = " .json .yaml .yml .toml .ini .cfg .conf .properties .tfvars .xml "
	return (name[0] == '.' || strings.Contains(endings, " "+cmp.Or(path.Ext(name), "none")+" ") ||
		strings.Contains(name, "config") || strings.Contains(name, "settings")) && !strings.Contains(name, "lock")
}
