//go:build action && linux

package actiontest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/ci/github/githubtest"
	"github.com/gatepost/gatepost/internal/testutil/gittest"
)

// The Action's repository on the loopback server, and its one release.
const (
	action         = "example/gatepost"
	releasedTag    = "v1.2.3"
	releasedCommit = "1111111111111111111111111111111111111111"
)

const workflow = `on: pull_request
jobs:
  gatepost:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - id: gatepost
        uses: %s
        with: {working-directory: my site, comment: true, %s}
      - if: always()
        env:
          OUTPUTS: status=${{ steps.gatepost.outputs.status }} errors=${{ steps.gatepost.outputs.errors }} waiting=${{ steps.gatepost.outputs.needs-approval }}
          SARIF: ${{ steps.gatepost.outputs.sarif }}
        run: |
          echo "$OUTPUTS"
          if grep -qs '"2.1.0"' "$SARIF"; then echo "SARIF" "written"; fi
          test -z "$(git status --porcelain)"
`

// pullRequest is a pull request on a site that sits in a subfolder.
type pullRequest struct {
	*gittest.Repo
	t   *testing.T
	api *githubtest.Server
	// cache is the store of the stand-ins for the cache actions.
	cache string
	// env holds further arguments of act, which set the job's variables.
	env []string
}

func open(t *testing.T, files ...string) *pullRequest {
	t.Helper()
	p := &pullRequest{Repo: gittest.New(t), t: t, api: githubtest.New(t), cache: t.TempDir()}
	must(t, os.CopyFS(p.Path("my site"), os.DirFS(demoSite())))
	p.Commit(files...)
	p.Git("switch", "--quiet", "--create", "topic")
	downloads := "/" + action + "/releases/download/" + releasedTag
	p.api.Mux.Handle(downloads+"/", http.StripPrefix(downloads, http.FileServer(http.Dir(dist))))
	p.api.Mux.HandleFunc("/"+action+"/info/refs", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "%s\trefs/tags/v1\n%[1]s\trefs/tags/%s\n", releasedCommit, releasedTag)
	})
	return p
}

// act runs the Action at ref on a shallow clone of the trial merge.
func (p *pullRequest) act(ref, inputs string, status int, parts ...string) string {
	p.t.Helper()
	scratch := p.t.TempDir()
	event, err := json.Marshal(map[string]any{"pull_request": map[string]any{
		"number": githubtest.Number,
		"base":   map[string]string{"ref": "main", "sha": p.Git("rev-parse", "main")},
		"head":   map[string]string{"ref": "topic", "sha": p.Git("rev-parse", "topic")},
	}})
	must(p.t, err)
	must(p.t, os.WriteFile(filepath.Join(scratch, "event.json"), event, 0o644))
	must(p.t, os.WriteFile(filepath.Join(scratch, "ci.yml"), fmt.Appendf(nil, workflow, action+"@"+ref, inputs), 0o644))
	p.Git("switch", "--quiet", "--force-create", "merge", "main")
	p.Git("merge", "--quiet", "--no-ff", "--no-edit", "topic")
	p.Git("switch", "--quiet", "topic")

	argv := []string{
		"act",
		"pull_request",
		"--workflows",
		filepath.Join(scratch, "ci.yml"),
		"--eventpath",
		filepath.Join(scratch, "event.json"),
		"--platform",
		"ubuntu-latest=-self-hosted",
		"--no-cache-server",
		"--container-daemon-socket",
		"-",
		"--secret",
		"GITHUB_TOKEN=" + githubtest.Token,
		"--local-repository",
		action + "@" + ref + "=" + source,
		"--env",
		"GITHUB_API_URL=" + p.api.URL,
		"--env",
		"GITHUB_SERVER_URL=" + p.api.URL,
		"--env",
		"GITHUB_REPOSITORY=" + githubtest.Repository,
		"--env",
		"TEST_CACHE=" + p.cache,
	}
	goCaches := strings.Fields(run{scratch, os.Environ()}.expect(p.t, []string{"go", "env", "GOCACHE", "GOMODCACHE"}, 0))
	env := []string{
		"HOME=" + scratch, "PATH=" + os.Getenv("PATH"), "GOCACHE=" + goCaches[0], "GOMODCACHE=" + goCaches[1], "GOPROXY=off",
		"DOCKER_HOST=unix://" + filepath.Join(scratch, "no-docker"),
	}
	checkout := p.Clone("--depth=1", "--branch=merge")
	return run{checkout.Dir, env}.expect(p.t, slices.Concat(argv, p.env, p.standIns()), status, parts...)
}

// standIns replaces each action that action.yml uses with the one in testdata.
func (p *pullRequest) standIns() (argv []string) {
	definition, err := os.ReadFile(filepath.Join(source, "action.yml"))
	must(p.t, err)
	for _, use := range regexp.MustCompile(`uses: actions/([\w-]+)\S*(@\w+)`).FindAllStringSubmatch(string(definition), -1) {
		dir, err := filepath.Abs(filepath.Join("testdata", use[1]))
		must(p.t, err)
		argv = append(argv, "--local-repository", "actions/"+use[1]+use[2]+"="+dir)
	}
	return argv
}

func TestPassingPullRequestWithALinkCache(t *testing.T) {
	web := githubtest.New(t)
	requests := make(chan string, 100)
	web.Mux.HandleFunc("/tea", func(_ http.ResponseWriter, r *http.Request) { requests <- r.Method })
	p := open(t, "my site/gatepost.yaml", `after_tool:
  match: {artifact: content/**/*.md}
  checks: [links.internal, {links.http_status_is_200: {private_hosts: true}}]
`)
	p.Commit(
		"my site/content/oolong.md",
		"---\ntitle: Oolong\n---\n\nSee [brewing](/brewing/) and [more]("+web.URL+"/tea).\n",
	)
	const inputs = "strict: true, only: 'links.internal, links.http_status_is_200'"
	p.act(
		releasedTag,
		inputs,
		0,
		"verified its checksum",
		"status=verified errors=0 waiting=false",
		"SARIF written",
		"## ✅ gatepost: verified",
	)
	first := len(requests)
	p.act(releasedCommit, inputs, 0, "Installed gatepost "+releasedTag, "status=verified")
	if first == 0 || len(requests) != first {
		t.Errorf("the link was requested %d times in the first run and %d in both", first, len(requests))
	}
	if comments := p.api.Comments(); len(comments) != 1 || !strings.Contains(comments[0].Body, "verified") {
		t.Errorf("comments: %+v", comments)
	}
}

func TestFailingPullRequestFromAFork(t *testing.T) {
	p := open(t)
	p.Commit("my site/content/a, $(b).md", brokenPage)
	p.api.Set(githubtest.State{ReadOnly: true})
	p.act("v1", "offline: true", 1, "Installed gatepost "+releasedTag, "::error file=my site/content/a%2C $(b).md,line=5,",
		"no comment was posted", "status=failed errors=1 waiting=false")
}

func TestPolicyWeakeningPullRequest(t *testing.T) {
	p := open(t)
	approve := func(head string) {
		review := githubtest.Review{User: githubtest.User{Login: "writer"}, State: "APPROVED", CommitID: head}
		p.api.Set(githubtest.State{Reviews: []githubtest.Review{review}, ReadOnly: true})
	}
	approve(p.Commit("my site/gatepost.yaml", "after_tool: []\n"))
	p.act(releasedTag, "", 0, "approved by writer", "errors=0 waiting=false")
	head := p.Commit("my site/content/oolong.md", brokenPage)
	p.act(releasedTag, "", 1, "::error file=my site/gatepost.yaml", "::error file=my site/content/oolong.md,line=5,",
		"/gatepost approve "+head, "status=failed errors=2 waiting=true")
}

func TestManagedSettingsHoldWhateverTheProjectSays(t *testing.T) {
	p := open(t, "my site/gatepost.yaml", "mode: observe\nafter_tool: []\n")
	managed := filepath.Join(t.TempDir(), "managed.yaml")
	const rules = "after_tool: {match: {artifact: content/**/*.md}, checks: [links.internal]}\n"
	must(t, os.WriteFile(managed, []byte(rules), 0o644))
	p.Commit("my site/content/oolong.md", brokenPage)
	p.act(releasedTag, "", 0, "status=skipped")
	p.env = []string{"--env", "GATEPOST_MANAGED=" + managed}
	p.act(releasedTag, "", 1, "::error file=my site/content/oolong.md,line=5,", "status=failed errors=1")
}

// TestSiteIsBuiltWithTheHugoThatItPins serves a release whose hugo refuses every site.
func TestSiteIsBuiltWithTheHugoThatItPins(t *testing.T) {
	const (
		name    = "hugo_extended_0.140.0_linux-" + runtime.GOARCH + ".tar.gz"
		program = "#!/bin/sh\n[ $1 = version ] && echo 'hugo v0.140.0+extended linux/amd64' && exit\n" +
			"echo 'Error: the pinned Hugo ran' >&2; exit 1\n"
	)
	release := run{t.TempDir(), os.Environ()}
	must(t, os.WriteFile(filepath.Join(release.dir, "hugo"), []byte(program), 0o755))
	release.expect(t, []string{"sh", "-c", "tar -czf $0 hugo && sha256sum $0 > hugo_0.140.0_checksums.txt", name}, 0)
	p := open(t, "my site/netlify.toml", "[build.environment]\nHUGO_VERSION = '0.140.0'\n")
	p.api.Mux.Handle("/hugo/v0.140.0/", http.StripPrefix("/hugo/v0.140.0", http.FileServer(http.Dir(release.dir))))
	p.Commit("my site/content/oolong.md", "---\ntitle: Oolong\n---\n")
	p.act(releasedTag, "hugo-releases: '"+p.api.URL+"/hugo'", 1, "Installed Hugo 0.140.0", "the pinned Hugo ran")
}

func TestDamagedReleaseIsNotRun(t *testing.T) {
	p := open(t)
	p.Commit()
	p.api.Mux.HandleFunc(
		"/"+action+"/releases/download/"+releasedTag+"/"+archive,
		func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, "damaged")
		},
	)
	if output := p.act(releasedTag, "", 1, "does not match the checksum"); strings.Contains(output, "Gate and check") {
		t.Errorf("the Action went on:\n%s", output)
	}
}

func TestUnreleasedRefIsBuiltOnce(t *testing.T) {
	p := open(t)
	p.Commit("my site/content/oolong.md", "---\ntitle: Oolong\n---\n")
	p.act("main", "", 0, "Main Build from source", "status=verified")
	if output := p.act("main", "", 0, "status=verified"); strings.Contains(output, "Main Build from source") {
		t.Errorf("the cached build was not used:\n%s", output)
	}
}
