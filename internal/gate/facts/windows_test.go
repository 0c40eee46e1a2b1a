package facts_test

import (
	"encoding/base64"
	"encoding/binary"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
)

// onWindows is a Windows machine with no files.
func onWindows() facts.Env {
	env := sealed()
	env.OS, env.Root, env.Home = "windows", `C:\Users\dev\site`, `C:\Users\dev`
	env.Temp = []string{`C:\Users\dev\AppData\Local\Temp`}
	return env
}

func inShell(shell, command string, env facts.Env) facts.Input {
	args := map[string]any{"command": command, "shell": shell}
	return facts.Of(event.Event{Kind: event.BeforeTool, Tool: event.Shell, Args: args}, env)
}

// windowsCases returns the command lines for a shell, each with the facts that it must give.
func windowsCases(tb testing.TB, shell string) (all [][2]string) {
	tb.Helper()
	text, err := os.ReadFile("testdata/windows/" + shell + ".txt")
	if err != nil {
		tb.Fatal(err)
	}
	command := ""
	for line := range strings.Lines(string(text)) {
		if wishes, ok := strings.CutPrefix(line, "=> "); ok {
			all, command = append(all, [2]string{strings.TrimSpace(command), strings.TrimSpace(wishes)}), ""
		} else if line[0] != '#' {
			command += line
		}
	}
	return all
}

func TestWindowsShells(t *testing.T) {
	for _, shell := range []string{"powershell", "cmd"} {
		for _, c := range windowsCases(t, shell) {
			expect(t, inShell(shell, c[0], onWindows()), c[1])
		}
	}
}

func utf16Of(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestWindowsScriptFiles(t *testing.T) {
	const tasks = "param([string]$Task = 'build', [switch]$Push)\n. $PSScriptRoot\\lib.ps1\n" +
		"switch ($Task) {\n  'build' { hugo }\n  'clean' { Clear-Folder \"$PSScriptRoot\\..\\content\" }\n}\n" +
		"if ($Push) { git push }\n"
	const batch = "@echo off\nif \"%1\"==\"ship\" goto ship\ncall :clean \"my dist\"\nexit /b\n" +
		":ship\ngit push\ngoto :eof\n:clean\nrd /s /q \"%~dp0..\\%~1\"\n"
	for _, saved := range []func(string) string{
		func(text string) string { return text },
		func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		func(text string) string { return utf16Of("\ufeff"+text, binary.LittleEndian) },
		func(text string) string { return utf16Of("\ufeff"+text, binary.BigEndian) },
	} {
		env := project(t, map[string]string{
			"tools/tasks.ps1": saved(tasks), "tools/build.bat": saved(batch),
			"tools/lib.ps1": saved("function Clear-Folder($Path) { Remove-Item $Path -Recurse }\n"),
		})
		for _, c := range [][3]string{
			{"powershell", `.\tools\tasks.ps1`, "run hugo ; no run git ; no delete"},
			{"powershell", `& tools\tasks.ps1 clean -Push:$false`, "delete project:content -r ; no run hugo ; no run git"},
			{"powershell", `tools/tasks -Pu`, "run git push"},
			{"powershell", `tools/tasks.ps1 $what`, "run hugo ; delete project:content -r"},
			{"powershell", `Import-Module .\tools\lib.ps1; Clear-Folder a`, "delete project:a -r"},
			{"bash", `pwsh -NoProfile -File tools/tasks.ps1 -Task clean`, "delete project:content -r ; no run hugo"},
			{"cmd", `powershell -ep Bypass tools\tasks.ps1 -Push`, "run git push"},
			{"cmd", `tools\build`, "delete project:my dist -r ; no run git ; no delete project:."},
			{"powershell", `.\tools\build.bat ship`, "run git push ; no delete"},
		} {
			expect(t, inShell(c[0], c[1], env), c[2])
		}
	}
}

// enclosed draws a way to run PowerShell text from PowerShell.
func enclosed(t *rapid.T, script string) string {
	quoted := "'" + strings.ReplaceAll(script, "'", "''") + "'"
	encoded := base64.StdEncoding.EncodeToString([]byte(utf16Of(script, binary.LittleEndian)))
	block := "{\n" + script + "\n}"
	return rapid.SampledFrom([]string{
		"ls; " + script, "& " + block, ". " + block, "$null = $(\n" + script + "\n)", "if (ask) {} else " + block,
		"while (ask) " + block, "foreach ($n in 1, 2) " + block, "try {} catch " + block, "try {} finally " + block,
		"switch (ask) { a " + block + " }", "1 | % " + block, "ls | ? " + block, "(1).ForEach(" + block + ")",
		"ls | sort @{e=" + block + "}", "Measure-Command " + block, "Invoke-Command " + block, block + ".Invoke()",
		"iex " + quoted, quoted + " | iex", "& ([scriptblock]::Create(" + quoted + "))", "pwsh -c " + quoted,
		"pwsh " + "-Command " + block, "powershell -e " + encoded, "cmd /c pwsh -enc " + encoded, "exit\n" + script,
	}).Draw(t, "enclosure")
}

func TestDisguiseNeverHidesADelete(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "spelling") }
		words := []string{
			draw("-Recurse", "-r", "-REC", "–Recu", "-Recurse:$true"),
			draw("", "-Path ", "-LiteralPath ", "-lp:") + draw("content", `.\content\`, "'./content'", `"$pwd\content"`,
				"('con' + 'tent')", "(Join-Path . content)", "('{0}tent' -f 'con')", `C:\USERS\dev\site\content`),
		}
		if rapid.Bool().Draw(t, "swapped") {
			slices.Reverse(words)
		}
		script := draw("Remove-Item", "REMOVE-item", "ri", "del", "rd", "rm", "r`i", "& 'ri'", "& (gcm ri)") + " " +
			strings.Join(words, " ")
		for range rapid.IntRange(0, 3).Draw(t, "depth") {
			script = enclosed(t, script)
		}
		lines := describe(inShell("powershell", script, onWindows()))
		if !slices.Contains(lines, "delete project:content -r") {
			t.Fatalf("%s\ngives %q", script, lines)
		}
	})
}

func TestWindowsLimits(t *testing.T) {
	for name, c := range map[string][2]string{
		"nesting":   {"powershell", strings.Repeat("$(", 1000) + "x" + strings.Repeat(")", 1000)},
		"members":   {"powershell", "$a" + strings.Repeat(".b", 100_000)},
		"doubling":  {"powershell", "$x = 'a';" + strings.Repeat("$x += $x;", 60)},
		"lists":     {"powershell", "$x = 1, 2;" + strings.Repeat("$x += $x;", 60)},
		"loops":     {"powershell", strings.Repeat("foreach ($x in 1,2,3,4,5,6,7,8) {", 12) + strings.Repeat("}", 12)},
		"functions": {"powershell", numbered("function f%d { f%[2]d; f%[2]d };", 40) + "f0"},
		"a cycle":   {"powershell", "$a = @{}; $a.b = $a; $a.c = $a; $a"},
		"blocks":    {"cmd", strings.Repeat("(", 1000) + "x" + strings.Repeat(")", 1000)},
		"variables": {"cmd", "set x=a\n" + strings.Repeat("set x=%x%%x%\n", 60)},
		"for":       {"cmd", strings.Repeat("for %x in (1 2 3 4 5 6 7 8) do ", 12) + "echo"},
	} {
		if lines := describe(inShell(c[0], c[1], onWindows())); !slices.Contains(lines, "unseen limit") {
			t.Errorf("%s: got %.200q", name, lines)
		}
	}
	long := "@'\n" + numbered("Line %d of %d, with `code` and $(words).\n", 20_000) + "'@ | Set-Content a"
	input := inShell("powershell", long, onWindows())
	input.Args = nil
	expect(t, input, "write project:a")
}

func FuzzWindowsShells(f *testing.F) {
	for _, shell := range []string{"powershell", "cmd"} {
		for _, c := range windowsCases(f, shell) {
			f.Add(c[0], shell == "cmd")
		}
	}
	f.Fuzz(func(t *testing.T, command string, inCmd bool) {
		shell := "powershell"
		if inCmd {
			shell = "cmd"
		}
		input := inShell(shell, command, onWindows())
		if again := inShell(shell, command, onWindows()); !slices.Equal(describe(input), describe(again)) {
			t.Errorf("%q gives %q, and then %q", command, describe(input), describe(again))
		}
	})
}
