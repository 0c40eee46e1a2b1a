// Package inspect answers gatepost's questions about a site. It decides what
// has to be rendered, judges the result, and words the findings.
//
// An answer comes from a new build in which every page is rendered. Only the
// answer after an edit is narrow: it renders few pages, and a warm session
// gives it from a build that it has kept and updated.
//
// A site is built twice at most. The live build is what Hugo publishes now.
// The preview also has drafts, scheduled and expired pages; it is made only
// when one of those has to be checked or explained.
package inspect

import (
	"context"
	"crypto/sha256"
	"os"
	"slices"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/embedded"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// Session answers the requests about one project. It is not safe for
// concurrent use.
type Session struct {
	options wire.Options
	// warm keeps builds from one run to the next.
	warm bool
	run  *run

	kept      builds
	builtAt   time.Time
	calendar  calendar
	outlines  map[version]outline
	baselines map[[sha256.Size]byte]baseline
	// keepsOutlines says that the run's edit only deletes pages, which leaves the others' outlines as they are.
	keepsOutlines bool
	// lack is why the kept builds have stand-ins, if they have.
	lack *lack
}

// NewSession returns a session. A warm one keeps the builds behind its narrow
// answers from run to run.
func NewSession(options wire.Options, warm bool) *Session {
	return &Session{
		options: options, warm: warm, kept: builds{},
		outlines: map[version]outline{}, baselines: map[[sha256.Size]byte]baseline{},
	}
}

// Answer answers a request.
func (s *Session) Answer(ctx context.Context, request wire.Request) wire.Response {
	if !s.warm || !request.AfterEdit || request.Overlay == nil {
		return s.answer(ctx, request)
	}
	key := keyOf(request)
	if known, found := s.baselines[key]; found && known.holds(s.kept[build.Live], request) {
		return known.Response
	}
	response := s.answer(ctx, request)
	if live := s.kept[build.Live]; live != nil {
		s.baselines[key] = baseline{response, live, len(live.Site().Updated)}
	}
	return response
}

func (s *Session) answer(ctx context.Context, request wire.Request) wire.Response {
	if s.run == nil || s.run.id != request.Run {
		s.startRun(ctx, request)
	}
	if response, found := s.run.recallLinks(request); found {
		return response
	}
	if response, v := s.run.confirmSuspects(request); v != nil {
		s.run.saveLinks(request, response, v)
		return response
	}
	response := s.run.answer(ctx, request)
	s.run.saveLinks(request, response, s.run.judging())
	s.run.addCoverage(&response, request)
	return response
}

func (s *Session) startRun(ctx context.Context, request wire.Request) {
	s.endRun()
	if request.SearchPath != "" {
		_ = os.Setenv("PATH", request.SearchPath) // It came from an environment, so it is valid.
	}
	spec := build.Spec{Options: s.options, Now: request.Now, Overlay: request.Overlay, AfterEdit: request.AfterEdit}
	s.run = newRun(ctx, s, request.Run, spec)
	s.keepsOutlines = len(request.Change) > 0 && !slices.ContainsFunc(request.Change, func(c wire.Changed) bool {
		return c.Kind != checks.Deleted || !s.isRegularPage(c.Path)
	})
	if s.warm && request.AfterEdit {
		s.resumeStandIns(request)
		// The kept builds still have the pages as they were before the edit.
		s.run.reader().recallOutlines(request.Change, true)
	}
}

// isRegularPage reports whether the kept build makes one page of a file, and no list.
func (s *Session) isRegularPage(name string) bool {
	live := s.kept[build.Live]
	return live != nil && len(live.Site().PagesOf(name)) == 1 && live.Site().PagesOf(name)[0].Kind == "page"
}

func (s *Session) endRun() {
	if s.run != nil {
		s.run.close()
		s.run = nil
	}
}

// Rest releases what only the last run needed.
func (s *Session) Rest() { s.endRun() }

// Close releases the session's builds.
func (s *Session) Close() {
	s.endRun()
	s.forget(build.Live)
	s.forget(build.Preview)
}

func (s *Session) forget(kind build.Kind) {
	if builder := s.kept[kind]; builder != nil {
		builder.Close()
		delete(s.kept, kind)
	}
}

// keep returns the session's own builder for spec, or nil if it keeps none for
// that. Only a build of the files on disk takes the place of a kept one.
func (s *Session) keep(spec build.Spec) build.Builder {
	if builder := s.update(spec); builder != nil || !s.warm || !spec.AfterEdit || spec.Overlay != nil {
		return builder
	}
	s.forget(spec.Kind)
	if spec.Kind == build.Live {
		s.builtAt, s.calendar = spec.Now, calendar{}
		if !s.keepsOutlines {
			clear(s.outlines)
		}
		clear(s.baselines)
		s.lack = nil // What made this build necessary may also have met the need.
	}
	spec.Watch = true
	s.kept[spec.Kind] = embedded.Open(spec)
	return s.kept[spec.Kind]
}

// update returns the kept builder if it can be brought to spec.
func (s *Session) update(spec build.Spec) build.Builder {
	builder := s.kept[spec.Kind]
	// To bring back a deleted file would cost the next edit a new build.
	if builder == nil || !spec.AfterEdit || spec.RestoresFile() {
		return nil
	}
	spec.Watch = true
	updated, usable := builder.Update(spec)
	if updated && spec.Kind == build.Live && s.timeMatters(builder.Site(), spec) {
		updated, usable = false, false
		s.forget(build.Preview)
	}
	if !usable {
		s.forget(spec.Kind)
	}
	if !updated {
		return nil
	}
	return builder
}

// Prepare has a warm session read the site and render one page,
// so that the first edit finds the templates compiled and the style sheets built.
func (s *Session) Prepare(now time.Time) {
	spec := build.Spec{Options: s.options, Now: now, AfterEdit: true}
	live := s.keep(spec)
	s.omittedTimes(live.Site(), spec)
	renderOnePage(live)
}

func renderOnePage(builder build.Builder) {
	for _, page := range builder.Site().Pages {
		if page.Kind == "page" && len(page.Outputs) > 0 {
			builder.Render(page.Outputs[:1])
			break
		}
	}
}
