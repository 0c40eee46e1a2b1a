package record

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatepost/gatepost/internal/config"
)

func version(status string, events ...string) Document {
	return Document{
		Fields: []Field{{"run_id", "007"}, {"status", status}},
		Sections: []Section{{"# Run", []string{"It is " + status}}, {"## Events", events},
			{"## Next", []string{"- none"}}},
	}
}

type place struct {
	*testing.T
	root, memo string
}

func newPlace(t *testing.T) place {
	t.Helper()
	return place{t, t.TempDir(), filepath.Join(t.TempDir(), "memo.json")}
}

func (p place) write(document Document) string {
	p.Helper()
	p.check(Write(p.root, config.Vault{}, "day/r.md", p.memo, document))
	content, err := os.ReadFile(Path(p.memo))
	p.check(err)
	return string(content)
}

func (p place) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func TestUpdateKeepsWhatAPersonAdded(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"as is":      func(s string) string { return s },
		"on Windows": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	} {
		p := newPlace(t)
		edited := strings.NewReplacer(
			"status: failed\n", "status: failed\ntags: [garden] # mine\n",
			"- one\n", "- one\n  my remark\n",
			"- two\n", "- two, which I reworded\n",
		).Replace(p.write(version("failed", "- one", "- two"))) + "\n## Mine\n\n- none\n\n    code\n"
		p.check(os.WriteFile(Path(p.memo), []byte(save(edited)), 0o600))
		want := "---\nrun_id: \"007\"\nstatus: verified\ntags: [garden] # mine\n---\n\n# Run\n\nIt is verified\n\n" +
			"## Events\n\n- two\n- three\n\n  my remark\n- two, which I reworded\n\n## Next\n\n- none\n\n## Mine\n\n- none\n\n    code\n"
		for range 2 {
			if diff := cmp.Diff(want, p.write(version("verified", "- two", "- three"))); diff != "" {
				t.Errorf("saved %s: %s", name, diff)
			}
		}
		if p.check(Expire(p.memo)); !exists(Path(p.memo)) {
			t.Error("an annotated record expired")
		}
	}
}

func TestBrokenFrontMatterIsNotLost(t *testing.T) {
	p := newPlace(t)
	edited := strings.Replace(p.write(version("failed")), "status", "tags: [mine\nstatus", 1)
	p.check(os.WriteFile(Path(p.memo), []byte(edited), 0o600))
	if got := p.write(version("verified")); !strings.Contains(got, "tags: [mine") ||
		!strings.Contains(got, "status: verified") {
		t.Error(got)
	}
}

func TestPlainRecordExpires(t *testing.T) {
	p := newPlace(t)
	p.write(version("failed", "- one"))
	p.write(version("verified", "- two"))
	if p.check(Expire(p.memo)); exists(filepath.Dir(Path(p.memo))) {
		t.Error("the record or its folder is still there")
	}
}

func TestPlantedLinksAreNotFollowed(t *testing.T) {
	for _, name := range []string{".gatepost", ".gatepost/runs", ".gatepost/runs/day", ".gatepost/runs/day/r.md"} {
		p, elsewhere := newPlace(t), t.TempDir()
		link := filepath.Join(p.root, name)
		p.check(os.MkdirAll(filepath.Dir(link), 0o700))
		if err := os.Symlink(elsewhere, link); err != nil {
			t.Skip(err)
		}
		err := Write(p.root, config.Vault{}, "day/r.md", p.memo, version("failed"))
		if files, _ := os.ReadDir(elsewhere); err == nil || !strings.Contains(err.Error(), "is a link") ||
			len(files) > 0 {
			t.Errorf("%s: error %v, wrote %v", name, err, files)
		}
	}
}

func TestOnlyTheDefaultVaultIsIgnored(t *testing.T) {
	for dir, want := range map[string]string{"": ".gatepost/runs", ".gatepost/runs": ".gatepost/runs",
		"my notes": "my notes/runs", "log/runs/": "log/runs"} {
		p := newPlace(t)
		p.check(Write(p.root, config.Vault{Dir: dir}, "day/r.md", p.memo, version("failed")))
		if !exists(filepath.Join(p.root, want, "day/r.md")) ||
			exists(filepath.Join(p.root, want, ".gitignore")) != (want == DefaultDir) {
			t.Errorf("vault %q: the record is at %s", dir, Path(p.memo))
		}
	}
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
