package facts

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/bash"
	"github.com/gatepost/gatepost/internal/gate/facts/batch"
	"github.com/gatepost/gatepost/internal/gate/facts/powershell"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/winargs"
)

// onWindows prepares for a shell that takes the paths and variables of Windows.
func (f frame) onWindows(start shell.Start) shell.Start {
	f.places.AcceptWindowsNames()
	home := start.Given["HOME"]
	drive, homePath := "", home
	if strings.Index(home, ":") == 1 {
		drive, homePath = home[:2], home[2:]
	}
	given := map[string]string{
		"USERPROFILE": home, "USERNAME": start.Given["USER"], "HOMEDRIVE": drive, "HOMEPATH": homePath,
		"APPDATA": home + "/AppData/Roaming", "LOCALAPPDATA": home + "/AppData/Local", "ONEDRIVE": home + "/OneDrive",
		"SYSTEMDRIVE": "C:", "SYSTEMROOT": "C:/Windows", "WINDIR": "C:/Windows", "PUBLIC": "C:/Users/Public",
		"PROGRAMFILES": "C:/Program Files", "PROGRAMW6432": "C:/Program Files",
		"PROGRAMFILES(X86)": "C:/Program Files (x86)", "PROGRAMDATA": "C:/ProgramData",
		"ALLUSERSPROFILE": "C:/ProgramData", "COMSPEC": "C:/Windows/System32/cmd.exe",
	}
	maps.Copy(given, start.Given)
	start.Given = given
	return start
}

func (c *call) newPowerShell(in frame) *powershell.Shell {
	return powershell.New(&c.session, c.onWindows(c.startOf(in, "", nil)))
}

func (c *call) newBatch(in frame) *batch.Shell {
	return batch.New(&c.session, c.onWindows(c.startOf(in, "", nil)))
}

// runPowerShell follows PowerShell text in a new shell.
func (c *call) runPowerShell(code string) {
	if code, ok := c.visible(code); ok {
		c.newPowerShell(c.under(c.name)).Run(code)
	}
}

// runBatch follows text for cmd in a new shell.
func (c *call) runBatch(code string) {
	if code, ok := c.visible(code); ok {
		c.newBatch(c.under(c.name)).Run(code)
	}
}

// runTyped follows the code on a shell's input.
func (c *call) runTyped(run func(*call, string)) {
	if code, ok := c.codeFromInput(); ok {
		inner := *c
		inner.In = noInput()
		run(&inner, code)
	}
}

// powerShell follows pwsh and powershell, whose flags may be cut short.
func (c *call) powerShell() {
	words := c.Words[1:]
	for len(words) > 0 && len(words[0]) > 1 &&
		(words[0][0] == '-' || words[0][0] == '/' && !strings.Contains(words[0], ".")) {
		flag := strings.ToLower(strings.TrimLeft(words[0], "-/"))
		is := func(name string, shortest int) bool { return len(flag) >= shortest && strings.HasPrefix(name, flag) }
		switch words = words[1:]; {
		case is("help", 1) || flag == "?" || is("version", 1) && len(words) == 0:
			c.print(c.output())
			return
		case is("noexit", 3) && c.In.Kind == shell.Terminal:
			c.unseen(Waiting, c.name, c.index, nil)
		case len(words) == 0:
		case words[0] == "-":
			words = nil
		case is("command", 1):
			c.runPowerShell(strings.Join(words, " "))
			return
		case flag == "cwa" || flag == "commandwithargs":
			c.runPowerShell("& {" + words[0] + "\n} " + winargs.Join(words[1:]))
			return
		case is("file", 1):
			c.runPowerShellFile(words)
			return
		case is("encodedcommand", 1) || flag == "ec":
			c.runEncoded(words[0])
			return
		case is("workingdirectory", 2) || flag == "wd":
			c.Dir, words = c.Enter(c.Dir, words[0]), words[1:]
		case is("executionpolicy", 2), is("windowstyle", 1), is("inputformat", 2), is("outputformat", 1),
			is("version", 1), is("configurationname", 4), is("settingsfile", 3), is("psconsolefile", 1),
			is("encodedarguments", 8),
			slices.Contains([]string{"ep", "if", "of", "ea"}, flag):
			words = words[1:]
		}
	}
	switch {
	case len(words) == 0:
		c.runTyped((*call).runPowerShell)
	case strings.HasSuffix(strings.ToLower(words[0]), ".ps1") && c.name != "powershell":
		c.runPowerShellFile(words)
	default:
		c.runPowerShell(strings.Join(words, " "))
	}
}

func (c *call) runPowerShellFile(words []string) {
	c.places.AcceptWindowsNames()
	inner := c.scriptCall(words)
	inner.Shell = nil
	inner.runFile(powerShellLanguage)
}

// runEncoded follows -EncodedCommand, whose text is Base64 of UTF-16.
func (c *call) runEncoded(encoded string) {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(encoded), ""), "="))
	if err != nil || len(data) < 2 || len(data)%2 != 0 || data[1] != 0 {
		c.cannotSee(UnknownCode, encoded)
		return
	}
	c.runPowerShell(winargs.DecodeUTF16(data))
}

// cmd follows cmd. Git Bash passes //c as /c.
func (c *call) cmd() {
	words := slices.Clone(c.Words[1:])
	for i, word := range words {
		if strings.HasPrefix(word, "//") && len(word) <= len("//a:h") {
			words[i] = word[1:]
		}
	}
	for i, word := range words {
		lower := strings.ToLower(word)
		at := max(strings.Index(lower, "/c"), strings.Index(lower, "/k"), strings.Index(lower, "/r"))
		switch {
		case word == "/?":
			return
		case at < 0 || word[0] != '/':
			continue
		case lower[at+1] == 'k' && c.In.Kind == shell.Terminal:
			c.unseen(Waiting, c.name, c.index, nil)
		}
		if words[i] = word[at+2:]; words[i] == "" {
			i++
		}
		c.runBatch(batch.CommandOf(words[i:]))
		return
	}
	c.runTyped((*call).runBatch)
}

// wsl follows the command that wsl runs in Linux, which sees this machine's files.
func (c *call) wsl() {
	words := c.Words[1:]
	for len(words) > 0 && (strings.HasPrefix(words[0], "-") || words[0] == "~") {
		flag := words[0]
		switch words = words[1:]; {
		case flag == "--" && len(words) > 0:
			c.runInLinux(words)
			return
		case flag == "-e" || flag == "--exec":
			c.start(words, c.In)
			return
		case flag == "~":
			c.Dir = c.given["HOME"]
		case flag == "--cd" && len(words) > 0:
			c.Dir, words = c.Enter(c.Dir, c.places.ExpandHome(words[0])), words[1:]
		case slices.Contains([]string{"-d", "--distribution", "--distribution-id"}, flag),
			slices.Contains([]string{"-u", "--user", "--shell-type"}, flag):
			words = words[min(1, len(words)):]
		case flag != "--system" && flag != "--":
			c.print(c.output()) // It manages the distributions, which the tables judge.
			return
		}
	}
	if len(words) == 0 {
		c.runInput(nil)
		return
	}
	c.runInLinux(words)
}

// runInLinux follows words that reach a shell as one line.
func (c *call) runInLinux(words []string) {
	line := slices.Clone(words)
	for i, word := range line {
		if strings.ContainsAny(word, " \t\n") && len(words) > 1 {
			line[i] = bash.Quote(word)
		}
	}
	c.runCode(strings.Join(line, " "), c.name, []string{})
}
