package facts

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/bash"
	"github.com/gatepost/gatepost/internal/gate/facts/batch"
	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/powershell"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
	"github.com/gatepost/gatepost/internal/gate/facts/winargs"
)

func namesInput(name string) bool {
	return name == "-" || name == "/dev/stdin" || name == "/dev/fd/0" || name == "/proc/self/fd/0"
}

// scriptCall returns the call of a script that this program runs, and records it.
func (c *call) scriptCall(words []string) *call {
	inner := *c
	inner.frame, inner.Words, inner.index = c.under(c.name), words, NoCommand
	inner.name, inner.args = programName(words[0]), usage.Parse("", words[1:])
	inner.record()
	inner.touchFiles()
	return &inner
}

// codeFromInput returns the code on a program's input, if there is any.
func (c *call) codeFromInput() (string, bool) {
	code := c.inputText()
	if c.record(); c.In.Kind == shell.Terminal && code == "" {
		c.unseen(Waiting, c.name, c.index, nil)
		return "", false
	}
	if part, ok := c.session.Sole(code); ok && part.File != "" && !c.places.Exists(part.File) {
		zone, _ := c.places.Locate(part.File)
		return code, zone != place.Project
	}
	return code, true
}

// visible returns code that can be read, or else records why it cannot be.
func (c *call) visible(code string) (string, bool) {
	if part, ok := c.session.Sole(code); ok {
		text, err := c.places.ReadFile(part.File, MaxScriptBytes)
		if part.File != "" && err == nil && !isEnvFile(part.File) {
			return text, true
		}
		c.cannotSee(UnknownCode, code)
		return "", false
	}
	if c.isFetched(code) {
		c.cannotSee(UnknownCode, code)
	}
	return code, true
}

// isFetched reports whether any of some text was downloaded or decoded.
func (f frame) isFetched(text string) bool {
	return slices.ContainsFunc(f.session.Sources(text).Producers, func(index int) bool { return f.fetchers[index] })
}

// cannotSee records that the call runs something with unknown parts in it.
func (c *call) cannotSee(kind UnseenKind, code string) {
	producers := c.session.Sources(code).Producers
	for part := range c.session.Unknowns(code) {
		if len(part.Producers) == 0 {
			producers = nil
		}
	}
	c.unseen(kind, strings.TrimSpace(code), c.record(), producers)
}

func (c *call) eval() {
	code, ok := c.visible(strings.Join(c.args.Rest, " "))
	if !ok {
		return
	}
	if !shell.Known(code) {
		c.cannotSee(UnknownCode, code)
	}
	c.evaluator().Eval(c.Call, c.under(c.name), "", code)
}

func isEnvFile(file string) bool {
	base := path.Base(file)
	return strings.HasPrefix(base, ".env") || strings.HasSuffix(base, ".env")
}

// source follows a file in the running shell. The values in an environment file
// are never read, so they stay out of the facts.
func (c *call) source() {
	if len(c.args.Rest) == 0 {
		return
	}
	name := c.args.Rest[0]
	if namesInput(name) {
		c.runInput(c.args.Rest[1:])
		return
	}
	if file := c.places.Join(c.Dir, name); strings.HasPrefix(path.Base(file), "activate") {
		if running, ok := c.Shell.(*bash.Shell); ok {
			running.Export("VIRTUAL_ENV", path.Dir(path.Dir(file)))
		}
	} else if file, code, ok := c.load(name); ok {
		if in, ok := c.under(c.name).inScript(c.scriptName(file)); ok {
			c.evaluator().Eval(c.Call, in, name, code)
		}
	}
}

// runAsScript follows a program that is named by its path, if it is a script.
func (c *call) runAsScript() bool {
	if name := c.withExtension(); name != c.Words[0] {
		c.Words = append([]string{name}, c.Words[1:]...)
	}
	if !strings.Contains(c.Words[0], "/") && languageByExtension(c.Words[0]) == "" {
		return false
	}
	return c.runFile("")
}

// withExtension returns the script that Windows finds for a program without an
// extension. Only cmd looks for one in the working folder.
func (c *call) withExtension() string {
	name := c.Words[0]
	_, inCmd := c.Shell.(batch.Caller)
	if c.places.TakesWindowsNames() && path.Ext(name) == "" && (inCmd || strings.Contains(name, "/")) {
		for _, extension := range [...]string{".bat", ".cmd", ".ps1"} {
			file := c.places.Resolve(c.Dir, name+extension)
			if _, written := c.written[file]; written || c.places.Exists(file) {
				return name + extension
			}
		}
	}
	return name
}

// runFile follows the script that is the call's program, in the given language
// or else the one that its first line or its name gives.
func (c *call) runFile(language string) bool {
	file, code, ok := c.load(c.Words[0])
	if language == "" {
		language = languageOf(file, code)
	}
	in, entered := c.inScript(c.scriptName(file))
	_, inPowerShell := c.Shell.(powershell.Waiting)
	_, inCmd := c.Shell.(batch.Caller)
	switch args := append([]string{}, c.Words[1:]...); {
	case !ok || !entered:
		c.print(c.output())
	case language == powerShellLanguage && inPowerShell, language == batchLanguage && inCmd:
		c.Shell.Eval(c.Call, in, file, code)
	case language == powerShellLanguage:
		c.newPowerShell(in).RunFile(file, code, args)
	case language == batchLanguage:
		c.newBatch(in).RunFile(file, code, args)
	case language == bashLanguage:
		c.newShell(in, c.Words[0], args).Run(code)
	default:
		inner := *c
		inner.frame = in
		inner.runProgramFile(language, file, code)
		c.print(c.output())
	}
	return true
}

// languageOf returns the language of a script file.
func languageOf(file, code string) string {
	line, _, _ := strings.Cut(strings.TrimPrefix(code, "\ufeff"), "\n")
	if line, ok := strings.CutPrefix(line, "#!"); ok {
		for word := range strings.FieldsSeq(line) {
			if name := programName(word); !slices.Contains([]string{"env", "npx", "uv", "run"}, name) &&
				!strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
				return languageOfProgram(name)
			}
		}
	}
	if path.Ext(file) == "" {
		return bashLanguage
	}
	return languageByExtension(file)
}

func languageByExtension(file string) string {
	switch strings.ToLower(path.Ext(file)) {
	case ".sh", ".bash":
		return bashLanguage
	case ".ps1", ".psm1":
		return powerShellLanguage
	case ".bat", ".cmd":
		return batchLanguage
	case ".py":
		return "python"
	case ".js", ".mjs", ".cjs", ".ts", ".mts":
		return "node"
	case ".rb":
		return "ruby"
	case ".pl":
		return "perl"
	case ".go":
		return "go"
	}
	return ""
}

// load returns the code of a script that the call runs. It fails for a script
// that is absent, binary or someone else's, and for one that cannot be seen.
func (c *call) load(name string) (file, code string, ok bool) {
	at := c.at(name)
	if part, unknown := c.session.Sole(name); unknown && part.Pipe != nil {
		code, ok = c.visible(part.Pipe.Text())
		return name, code, ok
	}
	file, local := c.resolve(at, Use)
	if c.args.Name == "source" || !c.isInstalled(file) {
		c.touch(at, Use)
	}
	if code, ok = c.written[file]; ok && c.isFetched(code) {
		c.unseen(Downloaded, name, c.record(), c.session.Sources(code).Producers)
		return file, "", false
	}
	part, copied := c.session.Sole(code)
	switch {
	case isEnvFile(file) && c.args.Name == "source":
		if c.Traced {
			c.touch(at, Read) // The shell prints each assignment.
		}
		return file, "", false
	case ok && copied && part.File != "":
		file = part.File
	case ok:
		code, ok = c.visible(code)
		return file, code, ok
	case !shell.Known(path.Base(file)) && c.args.Name != "source":
		c.cannotSee(UnknownProgram, name)
	}
	if !local || c.isInstalled(file) {
		return file, "", false
	}
	if place.HasWildcard(file) {
		return c.loadAll(file)
	}
	code, err := c.places.ReadFile(file, MaxScriptBytes)
	if strings.HasPrefix(code, "\xff\xfe") || strings.HasPrefix(code, "\xfe\xff") {
		code = winargs.DecodeUTF16([]byte(code))
	}
	if strings.Contains(code, "\x00") {
		return file, "", false
	}
	if errors.Is(err, place.ErrTooLarge) &&
		slices.Contains([]string{bashLanguage, powerShellLanguage, batchLanguage}, languageOf(file, code)) {
		c.session.Exceed(MaxScriptBytes, "bytes in a script")
	}
	return file, code, err == nil
}

// loadAll joins the scripts that a pattern matches.
func (c *call) loadAll(pattern string) (file, code string, ok bool) {
	for _, match := range c.places.Glob(pattern, maxMatches) {
		if place.HasWildcard(match) {
			continue
		}
		if _, text, loaded := c.load(match); loaded {
			code += text + "\n"
		}
	}
	return pattern, code, code != ""
}

// isInstalled reports whether a file is installed software, which is judged by
// its name and arguments like any other program.
func (f frame) isInstalled(file string) bool {
	zone, name := f.places.Locate(file)
	if zone == place.System || zone == place.Unknown || zone == place.Home && strings.HasPrefix(name, ".") {
		return true
	}
	for part := range strings.SplitSeq(name, "/") {
		if slices.Contains(
			[]string{
				"node_modules", ".venv", "venv", "vendor", "third_party", "gradlew", "mvnw", "gradlew.bat",
				"mvnw.cmd", "configure",
			},
			part,
		) {
			return true
		}
	}
	return false
}

// scriptName names a script in the facts.
func (f frame) scriptName(file string) string {
	if zone, name := f.places.Locate(file); zone == place.Project {
		return f.session.Spell(name)
	}
	return f.session.Spell(file)
}
