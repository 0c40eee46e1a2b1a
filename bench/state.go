package main

import (
	"fmt"
	"path/filepath"
)

const stateRounds = 40

// state times the calls whose verdict depends on the disk and git, beside one that
// needs neither. The second repository shows whether a cost grows with files that
// the call does not touch.
func (b *bench) state() {
	b.freshHome()
	small, large := b.repository(5_000), b.repository(50_000)
	for _, command := range []string{
		"rm src/0/0/0.js", "rm -rf src/1/0", "echo a > src/0/0/1.js", "cat src/0/0/2.js", "git checkout -- src/1/0",
		"git branch -D merged", "grep -rn TODO .", "git add -A", "git reset --hard",
	} {
		var plain, inSmall, inLarge samples
		for round := range stateRounds {
			plain = append(plain, b.time(b.decision(small, "touch /tmp/a && go test ./...")))
			inSmall = append(inSmall, b.time(b.decision(small, command)))
			if round%4 == 0 {
				inLarge = append(inLarge, b.time(b.decision(large, command)))
			}
		}
		b.row(fmt.Sprintf("Decide `%s`, 5,000 files", command), inSmall, "a call with no state", plain,
			format(inLarge.median())+" with 50,000 files")
	}
}

// decision is the before-tool hook for a command, which is decided and not run.
func (b *bench) decision(dir, command string) process {
	return b.hook(dir, "PreToolUse", "Bash", map[string]any{"command": command})
}

// repository returns a clean repository with fifty files to a folder.
func (b *bench) repository(files int) string {
	dir := b.folder()
	for i := range files {
		b.write(filepath.Join(dir, "src", fmt.Sprint(i/500), fmt.Sprint(i/50%10), fmt.Sprint(i%50, ".js")),
			fmt.Sprintln("//", i))
	}
	b.commit(dir)
	b.run(process{dir: dir, argv: []string{"git", "branch", "merged"}})
	b.run(process{dir: dir, argv: []string{"git", "status"}}) // It refreshes the index, as any work does.
	return dir
}
