package inspect

import (
	"slices"
	"time"

	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// pages answers with the settings, and with what Hugo resolves for each file.
func (v *view) pages(request wire.Request) wire.Response {
	live := v.live().Site()
	if !live.Configured {
		return wire.Response{Failure: v.whyNotBuilt()}
	}
	response := wire.Response{Settings: live.Settings}
	for _, name := range request.Files {
		pages := v.pagesOf(name)
		if len(pages) == 0 && !live.Stopped && !v.isOmitted(name) && live.IsContent(name) && page.IsContent(name) {
			response.Pages = append(response.Pages, wire.Page{File: name, State: wire.Ignored})
		}
		if len(pages) == 0 || live.Emptied[name] {
			continue
		}
		resolved := pages[0].Page
		resolved.State = live.StateAt(&resolved, v.spec.Now)
		for _, date := range []*time.Time{&resolved.Date, &resolved.PublishDate, &resolved.Lastmod,
			&resolved.ExpiryDate} {
			if _, err := date.MarshalJSON(); err != nil {
				*date = time.Time{} // Such as milliseconds read as seconds, past the year 9999.
			}
		}
		resolved.Inherited = keysWithValue(pages[0].Params)
		response.Pages = append(response.Pages, resolved)
	}
	return response
}

// pagesOf returns the pages that a file makes, from the preview if need be.
func (v *view) pagesOf(name string) []*build.Page {
	if v.isOmitted(name) {
		return v.preview().Site().PagesOf(name)
	}
	return v.live().Site().PagesOf(name)
}

func (v *view) isOmitted(name string) bool {
	_, omitted := slices.BinarySearch(v.live().Site().Omitted, name)
	return omitted
}

func keysWithValue(params map[string]any) []string {
	var keys []string
	for key, value := range params {
		empty := false
		switch value := value.(type) {
		case nil:
			empty = true
		case string:
			empty = value == ""
		case []string:
			empty = len(value) == 0
		case []any:
			empty = len(value) == 0
		}
		if !empty {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
