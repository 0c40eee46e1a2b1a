// Package inspect answers gatepost's questions about a site. It decides what
// has to be rendered, judges the result, and words the findings.
//
// A site is built twice at most. The live build is what Hugo publishes now.
// The preview also has drafts, scheduled and expired pages; it is made only
// when one of those has to be checked or explained.
package inspect

import (
	"context"
	"crypto/sha256"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/embedded"
	"github.com/gatepost/gatepost/internal/hugowire"
)

// Session answers the requests about one project. It is not safe for
// concurrent use.
type Session struct {
	options hugowire.Options
	// warm keeps builds from one run to the next.
	warm bool
	run  *run

	// kept holds the live build under false and the preview under true.
	kept     map[bool]build.Builder
	builtAt  time.Time
	calendar calendar
	outlines map[version]outline
}

// NewSession returns a session. A warm one updates its builds from run to run
// where that gives the same answers as building anew.
func NewSession(options hugowire.Options, warm bool) *Session {
	return &Session{options: options, warm: warm, kept: map[bool]build.Builder{}, outlines: map[version]outline{}}
}

// Answer answers a request.
func (s *Session) Answer(ctx context.Context, request hugowire.Request) hugowire.Response {
	if s.run == nil || s.run.id != request.Run {
		s.startRun(ctx, request)
	}
	if request.Question == hugowire.AskPages {
		return s.run.embedded.pages(request)
	}
	return s.run.answer(request)
}

func (s *Session) startRun(ctx context.Context, request hugowire.Request) {
	s.endRun()
	spec := build.Spec{Options: s.options, Now: request.Now, Overlay: request.Overlay}
	s.run = newRun(ctx, s, request.Run, spec)
	if s.warm {
		// The kept builds still have the pages as they were before the edit.
		s.run.embedded.recallOutlines(request.Change, true)
	}
}

func (s *Session) endRun() {
	if s.run != nil {
		s.run.close()
		s.run = nil
	}
}

// Close releases the session's builds.
func (s *Session) Close() {
	s.endRun()
	s.forget(false)
	s.forget(true)
}

func (s *Session) forget(preview bool) {
	if builder := s.kept[preview]; builder != nil {
		builder.Close()
		delete(s.kept, preview)
	}
}

// open returns a builder for spec, and whether the session keeps it. Only a
// build of the files on disk takes the place of a kept one.
func (s *Session) open(spec build.Spec) (builder build.Builder, kept bool) {
	if builder := s.update(spec); builder != nil {
		return builder, true
	}
	if !s.warm || spec.Overlay != nil {
		return embedded.Open(spec), false
	}
	s.forget(spec.Preview)
	if !spec.Preview {
		s.builtAt, s.calendar = spec.Now, calendar{}
		clear(s.outlines)
	}
	spec.Watch = true
	s.kept[spec.Preview] = embedded.Open(spec)
	return s.kept[spec.Preview], true
}

// update returns the kept builder if it can be brought to spec.
func (s *Session) update(spec build.Spec) build.Builder {
	builder := s.kept[spec.Preview]
	if builder == nil {
		return nil
	}
	spec.Watch = true
	updated, usable := builder.Update(spec)
	if updated && !spec.Preview && s.timeMatters(builder.Site(), spec) {
		updated, usable = false, false
		s.forget(true)
	}
	if !usable {
		s.forget(spec.Preview)
	}
	if !updated {
		return nil
	}
	return builder
}

// calendar holds the times at which omitted pages appear or expire.
type calendar struct {
	// sum covers the names and content of the omitted files.
	sum   [sha256.Size]byte
	times []time.Time
}

// timeMatters reports whether the live site would be another if it had been
// built now: templates may ask for the day, and pages come and go.
func (s *Session) timeMatters(live *build.Site, spec build.Spec) bool {
	if spec.Now.Format(time.DateOnly) != s.builtAt.Format(time.DateOnly) {
		return true
	}
	passed := func(t time.Time) bool { return t.Compare(s.builtAt) != t.Compare(spec.Now) }
	return slices.ContainsFunc(s.omittedTimes(live, spec), passed) ||
		slices.ContainsFunc(live.Pages, func(p *build.Page) bool { return passed(p.PublishDate) || passed(p.ExpiryDate) })
}

func (s *Session) omittedTimes(live *build.Site, spec build.Spec) []time.Time {
	if len(live.Omitted) == 0 {
		return nil
	}
	hash := sha256.New()
	for _, name := range live.Omitted {
		hash.Write([]byte(name))
		hash.Write(frontMatter(spec.Read(name)))
	}
	if sum := [sha256.Size]byte(hash.Sum(nil)); sum != s.calendar.sum {
		s.calendar = calendar{sum: sum}
		spec.Preview = true
		preview, kept := s.open(spec)
		if !kept {
			defer preview.Close()
		}
		for _, name := range live.Omitted {
			for _, page := range preview.Site().PagesOf(name) {
				s.calendar.times = append(s.calendar.times, page.PublishDate, page.ExpiryDate)
			}
		}
	}
	return s.calendar.times
}

// Prepare reads the site and renders one page, so that the first edit finds
// the templates compiled and the style sheets built.
func (s *Session) Prepare(now time.Time) {
	spec := build.Spec{Options: s.options, Now: now}
	live, _ := s.open(spec)
	s.omittedTimes(live.Site(), spec)
	for _, page := range live.Site().Pages {
		if page.Kind == "page" && len(page.Outputs) > 0 {
			live.Render(page.Outputs[:1])
			break
		}
	}
}
