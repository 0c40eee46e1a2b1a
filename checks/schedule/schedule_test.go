package schedule

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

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
