package inspect

import (
	"crypto/sha256"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/embedded"
)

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
		slices.ContainsFunc(live.Pages, func(p *build.Page) bool {
			return passed(p.PublishDate) || passed(p.ExpiryDate)
		})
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
		spec.Kind = build.Preview
		preview := s.keep(spec)
		if preview == nil {
			preview = embedded.Open(spec)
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
