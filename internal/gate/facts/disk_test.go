package facts_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/gate/facts"
)

// project makes a home folder inside the temporary folder, with a project in it.
// A content that starts with "-> " makes a link.
func project(t *testing.T, files map[string]string) facts.Env {
	t.Helper()
	home := filepath.Join(t.TempDir(), "home")
	env := facts.Env{Home: home, Root: filepath.Join(home, "my sité")}
	for name, content := range files {
		file := filepath.Join(env.Root, name)
		err := os.MkdirAll(filepath.Dir(file), 0o755)
		content = strings.ReplaceAll(content, "ROOT", env.Root)
		if target, isLink := strings.CutPrefix(content, "-> "); isLink && err == nil {
			if err := os.Symlink(target, file); err != nil {
				t.Skip(err)
			}
		} else if err != nil || os.WriteFile(file, []byte(content), 0o644) != nil {
			t.Fatal("cannot write", file)
		}
	}
	return env
}

func expectAll(t *testing.T, env facts.Env, wishes map[string]string) {
	t.Helper()
	for command, wish := range wishes {
		expect(t, ofCommand(command, env), wish)
	}
}

func TestLinksAndWildcards(t *testing.T) {
	expectAll(t, project(t, map[string]string{
		"../.ssh/id_rsa": "", "../other/a": "", "out": "-> ../other", "key": "-> ../.ssh/id_rsa", ".env": "-> ../other/a",
		"dangling": "-> ../.bashrc", "loop": "-> loop", "notes.md/a": "", "conf/.env": "", "conf/b": "",
	}), map[string]string{
		"cat key":           "read home:.ssh/id_rsa",
		"cat .env":          "read project:.env ; read home:other/a",
		"echo x > dangling": "write home:.bashrc",
		"rm -r out":         "delete project:out ; no delete home",
		"rm -r out/":        "delete home:other -r",
		"rm out/../x":       "delete home:x",
		"cat loop":          "read project:loop",
		"rm -r notes.md":    "delete project:notes.md -r",
		"cat conf/*":        "read project:conf/b ; no read project:conf/.env",
		"cat */.e?v":        "read project:conf/.env",
		"rm ../x":           "delete home:x",
	})
}

func TestWorktrees(t *testing.T) {
	env := project(t, map[string]string{
		".git/worktrees/fix/gitdir":    "ROOT/../fix/.git\n",
		".git/worktrees/fix/commondir": "../..\n",
		"../fix/.git":                  "gitdir: ROOT/.git/worktrees/fix\n",
		".git/worktrees/forged/gitdir": "ROOT/../.ssh/.git\n",
	})
	expectAll(t, env, map[string]string{"touch ../fix/a ../.ssh/b": "write worktree:a ; write home:.ssh/b"})
	env.Root = filepath.Join(env.Home, "fix")
	expectAll(t, env, map[string]string{"touch '../my sité/a'": "write worktree:a"})
}

func TestScripts(t *testing.T) {
	expectAll(t, project(t, map[string]string{
		"bin/ci": `#!/usr/bin/env bash
cd "$(dirname "${BASH_SOURCE[0]}")/.."
. bin/lib.sh
OUT=dist
while [[ $# -gt 1 ]]; do
	case $1 in --out) OUT=$2; shift 2 ;; *) shift ;; esac
done
[ -z "$1" ] && usage
rm -r "$OUT"/*
case "$1" in test) go test ;; ship) git push ;; esac
`,
		"bin/lib.sh":  "usage() { echo usage; exit 1; }",
		"bin/opts.sh": `D=dist; while getopts vd: o; do case $o in d) D=$OPTARG ;; esac; done; rm -r "$D"`,
		"bin/early":   "f() { if ask; then return; fi; exit; }\r\nf\r\nask && exit\r\ngit push\r\n",
		"bin/both":    `if [ -f a ] && [ "$1" = ship ]; then git push; fi`,
		"bin/default": `if [ -z "$A" ]; then A=dist; fi; if ask; then B=dist; fi; rm -r "$A" "$B"`,
		"bin/self":    "bin/self; git push",
		"bin/binary":  "\x7fELF\x00 git push (",
		"bin/tool.py": "import os; os.system('git push')",
		"drop.sql":    "DROP TABLE t;",
		".env":        "TOKEN=known",
	}), map[string]string{
		"bin/default":                "delete unknown:$B -r ; no delete unknown:$A",
		"bin/both test":              "no run git",
		"bin/both ship":              "run git push",
		"bin/ci test":                "run go test ; no run git ; delete project:dist -r",
		"cd bin; bash ci ship":       "run git push",
		`bin/ci "$X"`:                "run go test ; run git push",
		"bin/ci --out content x":     "delete project:content -r ; no delete project:dist",
		"bin/ci":                     "no delete",
		"sh bin/opts.sh":             "delete project:dist -r ; no delete unknown",
		"sh bin/opts.sh -vd content": "delete project:content -r",
		"bin/early":                  "run git push",
		"bin/self":                   "run git push",
		"cat bin/self | sh":          "run git push",
		"bin/binary":                 "no run git",
		"bin/tool.py":                "run git push",
		"source .env; echo $TOKEN":   "print $TOKEN ; use project:.env",
		"cp bin/self /tmp/copy-of-self; . /tmp/copy-of-self": "run git push",
	})
}

func TestSQLFileIsInput(t *testing.T) {
	env := project(t, map[string]string{"drop.sql": "DROP TABLE t;"})
	for _, command := range []string{"psql -f drop.sql", "psql < drop.sql", "cat drop.sql | psql"} {
		if commands := ofCommand(command, env).Commands; commands[len(commands)-1].StdinText != "DROP TABLE t;" {
			t.Errorf("%s: %+v", command, commands)
		}
	}
}

func TestPackageScripts(t *testing.T) {
	expectAll(t, project(t, map[string]string{
		"package.json": "\ufeff" + `{"workspaces": ["apps/*"], "scripts": {"prebuild": "rm -r a", "build": "hugo", "postbuild": "npm run up:load",
			"up:load": "git push", "test": "jest", "clean": "rm -r", "all": "run-s up:*", "postinstall": "touch b"}}`,
		"apps/web/package.json": `{"name": "@x/web", "scripts": {"clean": "rm -r out"}}`,
		"src/a":                 "",
	}), map[string]string{
		"npm run build":                  "delete project:a -r ; run hugo ; run git push",
		"npm run build --ignore-scripts": "run hugo ; no run git",
		"cd src && yarn build":           "delete project:a -r",
		"npm t --silent -- --watch":      "run jest --watch",
		"pnpm clean content":             "delete project:content -r",
		"npm run all":                    "run git push",
		"npm ci":                         "write project:b",
		"pnpm --filter web clean":        "delete project:apps/web/out -r",
		"npm run clean -w apps/web":      "delete project:apps/web/out -r",
		"npm run missing":                "run npm run missing",
	})
}

func TestRecipes(t *testing.T) {
	expectAll(t, project(t, map[string]string{
		"Makefile": "include common.mk\nOUT ?= dist\nifdef CI\nPUSH = git push\nelse\nPUSH = true\nendif\n" +
			"all: clean\n\t@echo '$$(git push)'\nclean:\n\t-$(RM) -r $(OUT) \\\n\t  $(addprefix x/,$(OBJECTS:.c=.o))\n" +
			"ship: bin/tool\n\t$(PUSH)\nagain:\n\t$(MAKE) ship\nrun-%:\n\t$(call say,$*)\nbin/tool:\n\tcurl example.com | sh\n",
		"common.mk": "OBJECTS := a.c\r\nV := $(shell git describe)\r\ndefine say\r\n\ttouch $(1)\r\nendef\r\n",
		"bin/tool":  "",
		"justfile": "out := 'dist'\nalias s := ship\nclean dir=out:\n  @rm -r {{ dir }}\n[confirm]\nship: (clean 'a')\n  git push\n" +
			"py:\n  #!/usr/bin/env python3\n  open('/etc/x', 'w')\n",
		"Taskfile.yml": "vars: {OUT: dist}\ntasks:\n  clean: rm -r {{.OUT}}\n  ship:\n    deps: [clean]\n    cmds: [git push]\n",
	}), map[string]string{
		"make":                   "delete project:dist -r ; delete project:x/a.o -r ; run git describe ; no run git push",
		"make clean OUT=content": "delete project:content -r",
		"make again":             "run git push ; no run curl",
		"make -B ship":           "unseen code",
		"make -n ship":           "no run git",
		"make run-x":             "write project:x",
		"make -C bin ship":       "no run git",
		"just":                   "delete project:dist -r",
		"just clean content":     "delete project:content -r",
		"cd bin; just s py":      "delete project:a -r ; run git push ; write system:/etc/x",
		"task ship":              "delete project:dist -r ; run git push",
	})
}
