package schedule

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/checks/site/sitetest"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

func TestArchives(t *testing.T) {
	for archive, options := range map[string]string{
		"filename": "",
		"settings": "",
		"no-site":  "",
		"cron":     `cron: "0 9 * * MON,THU"`,
		"today":    "today: true",
		"calendar": "file: plan.csv",
	} {
		t.Run(archive, func(t *testing.T) {
			checktest.Run(t, Check, "testdata/"+archive+".txtar", checktest.Options(options))
		})
	}
}

func TestSaysWhyAPageIsNotPublished(t *testing.T) {
	got := map[string]string{}
	for _, note := range checktest.Run(t, Check, "testdata/unpublished.txtar").Notes {
		got[note.File] = strings.TrimPrefix(note.Text, "not published: ")
	}
	want := map[string]string{
		"content/draft.md":          "it is a draft (line 2)",
		"content/headless/index.md": "it is headless, or its build options turn rendering off",
		"content/headless/part.md":  "it is a resource of the bundle that it lies in",
		"content/wip/_index.md":     "it is a draft, by a cascade or by a section above it",
		"content/wip/future.md":     "it is a draft, by a cascade or by a section above it",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOwnTimeZoneAndSeveralSchedules(t *testing.T) {
	checktest.RunText(t, Check, `
-- 2026-03-08-day.md --
---
date: 2026-03-08
---
-- 2026-03-08-moment.md --
---
date: 2026-03-08T20:00:00Z # want "file name" "cron"
---
`, checktest.Options(`{cron: "* * * * 6-7", filename: true, time_zone: Asia/Tokyo}`))
}

func TestTodayLeavesPublishedPagesAlone(t *testing.T) {
	const old = "---\ndate: 2026-01-02\n---\n"
	before := map[string]string{"edited.md": old, "redated.md": old, "undrafted.md": "---\ndate: 2026-01-02\ndraft: true\n---\n"}
	change := &checks.Change{
		Files:  []checks.ChangedFile{{Path: "added.md", Kind: checks.Added}},
		Before: func(name string) ([]byte, error) { return []byte(before[name]), nil },
	}
	for name := range before {
		change.Files = append(change.Files, checks.ChangedFile{Path: name, Kind: checks.Modified})
	}
	const late = "---\ndate: 2026-01-02 # want `today is`\n---\n"
	checktest.RunText(t, Check, "-- edited.md --\n"+old+"More.\n-- added.md --\n"+late+"-- undrafted.md --\n"+late+
		"-- redated.md --\n"+strings.Replace(late, "02", "03", 1), checktest.Options("today: true"), checktest.Change(change))
}

func TestAdviceKeepsADatedAddress(t *testing.T) {
	checktest.RunText(t, Check, `
-- hugo.toml --
permalinks.posts = "/:year/:month/:day/"
-- content/posts/2026-03-10-night.md --
---
date: 2026-03-10T00:30:00+02:00
---
-- content/posts/2026-03-12-late.md --
---
date: 2026-03-11 # want "change it to 2026-03-12.*url: /2026/03/11/"
---
`)
}

func TestInvalidOptions(t *testing.T) {
	for want, options := range map[string]Options{
		"five fields":         {Cron: "0 0 9 * * *"},
		"above maximum":       {Cron: "0 25 * * *"},
		"never fires":         {Cron: "0 9 30 2 *"},
		`"TZ=UTC 1 2 3 4"`:    {Cron: "TZ=UTC 1 2 3 4"},
		"outside the project": {File: "../plan.csv"},
		"not known":           {TimeZone: "Oslo"},
	} {
		if err := options.validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: error is %v, want %s", options, err, want)
		}
	}
}

func TestDependsOnCalendarAndSiteConfiguration(t *testing.T) {
	for name, want := range map[string]bool{
		"data/plan.csv": true, "site/hugo.toml": true, "config/_default/languages.yaml": true,
		"data/other.csv": false, "content/config.md": false,
	} {
		if got := (&Options{File: "./data/plan.csv"}).recheckOn(name); got != want {
			t.Errorf("recheckOn(%q) is %v", name, got)
		}
	}
}
