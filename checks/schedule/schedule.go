// Package schedule provides the frontmatter.date_matches_schedule check.
package schedule

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/loosedate"
	"github.com/gatepost/gatepost/checks/internal/pagemeta"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/checks/site"
)

//go:embed doc.md
var doc string

// Check is the frontmatter.date_matches_schedule check.
var Check = &checks.Check{
	Name:      "frontmatter.date_matches_schedule",
	Doc:       doc,
	Options:   func() any { return new(Options) },
	Validate:  checks.Method((*Options).validate),
	Defaults:  site.ContentRules,
	RecheckOn: checks.MethodWith((*Options).recheckOn),
	Run:       run,
}

// Options are the settings of [Check]. A page must meet every schedule that is set.
type Options struct {
	// File is a calendar in YAML or CSV, relative to the project.
	File string `yaml:"file"`
	// DateOrder settles calendar dates such as 01/02/2026.
	DateOrder loosedate.Order `yaml:"date_order"`
	// Cron is a five-field cron expression.
	Cron string `yaml:"cron"`
	// Today asks for the day of the run.
	Today bool `yaml:"today"`
	// Filename asks for the date in the file's name. It is implied when no
	// other schedule is set.
	Filename bool `yaml:"filename"`
	// TimeZone is the zone of the schedule, in place of the site's.
	TimeZone string `yaml:"time_zone"`
}

func (o *Options) validate() error {
	if o.File != "" && !fs.ValidPath(o.calendarName()) {
		return fmt.Errorf("the calendar %q is outside the project; give a path relative to gatepost.yaml", o.File)
	}
	if _, err := time.LoadLocation(o.TimeZone); err != nil {
		return fmt.Errorf("time_zone %q is not known; use a name such as Europe/Oslo", o.TimeZone)
	}
	if o.Cron == "" {
		return nil
	}
	_, err := parseCron(o.Cron)
	return err
}

func (o *Options) recheckOn(name string) bool {
	return name == o.calendarName() || pagemeta.IsSiteConfig(name)
}

func (o *Options) calendarName() string { return checks.CleanName(o.File) }

// A schedule reports a page whose date is not the one that it asks for. An
// error means that the schedule itself cannot be read.
type schedule func(entry) error

func (o *Options) schedules(pass *checks.Pass) ([]schedule, error) {
	var all []schedule
	if o.File != "" {
		calendar, err := readCalendar(pass.Tree, o.calendarName(), o.DateOrder)
		if err != nil {
			return nil, err
		}
		all = append(all, calendar.judge)
	}
	if o.Cron != "" {
		cron, err := parseCron(o.Cron)
		if err != nil {
			return nil, err
		}
		all = append(all, cron.judge)
	}
	if o.Today {
		all = append(all, judgeToday)
	}
	if o.Filename || len(all) == 0 {
		all = append(all, judgeFilename)
	}
	return all, nil
}

func run(ctx context.Context, pass *checks.Pass) error {
	options := checks.OptionsOf[Options](pass)
	schedules, err := options.schedules(pass)
	if err != nil {
		return err
	}
	zone, err := time.LoadLocation(options.TimeZone)
	if err != nil {
		return err
	}
	reader, err := pagemeta.Open(ctx, pass)
	if err != nil {
		return site.Explain(pass, err)
	}
	return page.Each(ctx, pass, reader.Reads, func(p *page.Page) error {
		meta, err := reader.Read(p)
		if err != nil {
			return err
		}
		if meta.State == site.Resource {
			pass.Note(p.Name, "not published: it is a resource of the bundle that it lies in")
			return nil
		}
		e := newEntry(pass, meta)
		if options.TimeZone != "" {
			e.zone = zone
		}
		if !e.readable() {
			return nil
		}
		var errs []error
		for _, judge := range schedules {
			errs = append(errs, judge(e))
		}
		e.reportUnpublished()
		return errors.Join(errs...)
	})
}
