package embedded

import "github.com/gohugoio/hugo/hugolib/segments"

// selector stands in for Hugo's render segments. Hugo walks over all pages once
// for each language and format, and asks before each walk and at each page.
//
// It numbers only the walks that it makes, and takes the format by that number.
// So a walk has the format that it was announced with only if none was left out before it.
type selector struct {
	// walks says whether a walk is made. If it is nil, none is.
	walks func(segments.SegmentQuery) bool
	// renders says whether a page is rendered in the format of the walk.
	renders func(segments.SegmentQuery) bool
}

func (s *selector) ShouldExcludeCoarse(query segments.SegmentQuery) bool {
	return s.walks == nil || query.Output != "" && !s.walks(query)
}

func (s *selector) ShouldExcludeFine(query segments.SegmentQuery) bool { return !s.renders(query) }

func always(segments.SegmentQuery) bool { return true }
