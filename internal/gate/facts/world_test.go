package facts_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/gate/facts/world"
)

// faked returns a machine that has the files, given as pairs of name and content,
// in a project that is a repository.
func faked(pairs ...string) (facts.Env, world.Fake) {
	files := fstest.MapFS{"home/dev/site/.git/HEAD": {Data: []byte("ref: refs/heads/main\n")}}
	for pair := range slices.Chunk(pairs, 2) {
		files["home/dev/site/"+pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	env, fake := sealed(), world.Fake{Files: files, Answers: map[string]string{
		"config -z --list": "remote.origin.url\nhttps://dev:hunter22@git.example.com/site.git\x00",
	}}
	env.World = fake
	return env, fake
}

func TestOnlyTheHostOfAConnectionStringIsAFact(t *testing.T) {
	const url = "postgres://app:hun/ter@22@DB.example.com:5432/app?sslmode=require"
	for _, content := range []string{
		"DATABASE_URL=" + url, "\ufeffDATABASE_URL=\"" + url + "\"\r\n",
		"# note\n\nexport DATABASE_URL = '" + url + "' # live\n",
		"HOST=db.example.com\nDATABASE_URL=postgres://app:hunter@${HOST}/app",
		"DB_HOST=db.example.com\nDB_PASSWORD=hunter",
	} {
		env, _ := faked(".env", content)
		input := find(t, "git fetch; alembic upgrade head", env)
		if got := last(input); got.Target != "db.example.com" || got.Locality != facts.Remote {
			t.Errorf("%q: got %q, %s", content, got.Target, got.Locality)
		}
		if encoded, _ := json.Marshal(input); strings.Contains(string(encoded), "hun") {
			t.Errorf("%q: a password is in %s", content, encoded)
		}
	}
}

func TestInheritedVariablesChooseTheTarget(t *testing.T) {
	env, fake := faked(".env", "DATABASE_URL=postgres://localhost/app")
	fake.Variables = []string{"DOCKER_HOST=ssh://me@lab", "DATABASE_URL=postgres://db.example.com/app"}
	env.World = fake
	for command, want := range map[string]string{
		"docker ps": "lab", "prisma db push": "db.example.com", `psql "$DATABASE_URL" -l`: "db.example.com",
		"DOCKER_HOST=unix:///run/docker.sock docker ps": "localhost",
	} {
		if got := last(find(t, command, env)).Target; got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestGitAndPackageManagersMakeRequests(t *testing.T) {
	env, _ := faked(".npmrc", "@acme:registry=https://npm.example.com/\n")
	for command, wish := range map[string]string{
		"git clone git@forge.example.com:a/b.git": "GET forge.example.com",
		"git pull":                "GET git.example.com",
		"git push":                "POST git.example.com",
		"git clone ../other copy": "no GET",
		"pip install 'a @ git+https://forge.example.com/a.git'": "GET forge.example.com",
		"PIP_INDEX_URL=https://pypi.example.com pip install a":  "GET pypi.example.com",
		"npm install":                          "GET npm.example.com",
		"npm run open -- https://example.com/": "no GET",
	} {
		expect(t, find(t, command, env), wish)
	}
}

func TestWhatALineChanges(t *testing.T) {
	for command, want := range map[string][2]bool{
		"git status && git log -3 | head; grep -r a . | wc -l": {true, true},
		"git branch -a; sed -n 1p a; find . -name a":           {true, true},
		"cat a > b":           {true, false},
		"sed -i s/a/b/ a":     {true, false},
		"find . -delete":      {true, false},
		"git branch new":      {false, false},
		"git commit -m a":     {false, false},
		"./cat a":             {false, false},
		"awk -f prog.awk a":   {false, false},
		"find . -exec go {} ": {false, false},
		`eval "$NEXT"`:        {false, false},
	} {
		input := ofCommand(command, sealed())
		if got := [2]bool{input.ChangesOnlyPaths(), input.ChangesNothing()}; got != want {
			t.Errorf("%s: changes only its paths, and nothing: got %v, want %v", command, got, want)
		}
	}
}

// counting is a world that counts the dearer questions.
type counting struct {
	world.World
	asked map[string]int
}

func (c counting) Open(file string) (world.File, error) {
	c.asked[file]++
	return c.World.Open(file)
}

func (c counting) Git(ctx context.Context, dir string, args ...string) (string, error) {
	c.asked["git "+args[0]]++
	return c.World.Git(ctx, dir, args...)
}

func TestTheWorldIsAskedOnlyWhatTheCallNeeds(t *testing.T) {
	env, fake := faked(".env", "A=1", "a.md", "a")
	w := counting{fake, map[string]int{}}
	env.World = w
	find(t, "git status && go test ./... && git commit -m a", env)
	for question := range w.asked {
		if !strings.HasPrefix(question, "/home/dev/site/.git/") || strings.HasSuffix(question, "/index") {
			t.Errorf("a call that needs no state asked for %s", question)
		}
	}
	if find(t, "git fetch; git pull; git push", env); w.asked["git config"] != 1 {
		t.Errorf("git was asked %d times for its settings", w.asked["git config"])
	}
}

func TestStateThatComesTooLateIsUnknown(t *testing.T) {
	env, _ := faked("docs/a.md", "a")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	e := event.Event{Tool: event.Shell, Args: map[string]any{"command": "rm -r docs"}}
	if state := facts.Find(ctx, e, env).Paths[0].State; state.Known {
		t.Errorf("late: %+v", state)
	}
	if state := facts.Find(t.Context(), e, env).Paths[0].State; !state.Known ||
		!slices.Equal(state.Unsaved, []string{"docs/a.md"}) {
		t.Errorf("in time: %+v", state)
	}
}
