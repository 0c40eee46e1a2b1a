package locate

import (
	"html"
	"iter"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/output"
)

// maxTemplateBytes is the size of the largest template or data file that is searched.
const maxTemplateBytes = 2 << 20

func isBreak(c byte) bool { return c <= ' ' || strings.IndexByte("\"'`()<>[]{}|,", c) >= 0 }

// words yields the runs of text that may be a URL or a part of one, with their
// offsets. A quoted name with spaces or brackets is also yielded whole.
func words(text []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start := 0; start < len(text); start++ {
			end := start
			for end < len(text) && !isBreak(text[end]) {
				end++
			}
			if end > start && !yield(start, string(text[start:end])) {
				return
			}
			if start > 0 && text[start-1] == '"' && end < len(text) && strings.IndexByte(" ()[]',", text[end]) >= 0 {
				quoted, _, closed := strings.Cut(string(text[start:min(len(text), start+256)]), `"`)
				if closed && !strings.Contains(quoted, "\n") && !yield(start, quoted) {
					return
				}
			}
			start = end
		}
	}
}

// indexTemplates finds the words that look like paths in all template files.
func (l *Locator) indexTemplates() {
	if l.templates != nil {
		return
	}
	l.templates = map[string][]Place{}
	for _, name := range l.site.TemplateFiles(l.spec) {
		text := l.spec.Read(name)
		if len(text) > maxTemplateBytes {
			continue
		}
		file := page.New(name, text)
		for offset, word := range words(text) {
			for part := range strings.SplitSeq(word, "%s") {
				key := output.Decode(part)
				known := l.templates[key]
				if len(part) > 1 && strings.ContainsAny(part, "/.#") &&
					(known == nil || known[len(known)-1].File != name) {
					l.templates[key] = append(known, placeAt(file, file.Pos(offset), part))
				}
			}
		}
	}
}

// URLsIn returns the absolute URLs that a layout, a data file or a configuration file has whole.
func (l *Locator) URLsIn(name string) (places []Place) {
	file := l.Page(name)
	for offset, word := range words(file.Source) {
		if strings.Contains(word, "//") {
			places = append(places, placeAt(file, file.Pos(offset), html.UnescapeString(word)))
		}
	}
	return places
}

// InTemplates returns the places in layouts, data and configuration that have
// a whole link, at most one in each file. path is the link's path under the
// base URL, which functions such as relURL start from.
func (l *Locator) InTemplates(url, path string) []Place {
	l.indexTemplates()
	link := split(url)
	anchor := ""
	if link.fragment != "" {
		anchor = "#" + link.fragment
	}
	forms := []string{link.whole}
	if trimmed := strings.Trim(path, "/"); trimmed != "" {
		_, withoutLanguage, _ := strings.Cut(trimmed, "/")
		forms = append(forms, path+anchor, path[1:]+anchor, "/"+trimmed+anchor)
		if first, _, _ := strings.Cut(trimmed, "/"); withoutLanguage != "" && slices.Contains(l.site.Languages, first) {
			rest := path[len(first)+1:] + anchor
			forms = append(forms, rest, rest[1:], strings.TrimSuffix(rest, "/"))
		}
	}
	for _, form := range forms {
		if places := l.templates[form]; places != nil {
			return places
		}
	}
	return nil
}

// NearTemplates returns the places in layouts that have the longest start or
// end of a link. The rest of it is computed.
func (l *Locator) NearTemplates(url, path string) []Place {
	l.indexTemplates()
	if fragment := split(url).fragment; fragment != "" {
		path += "#" + fragment
	}
	var forms []string
	for i := 1; i < len(path); i++ {
		if path[i] == '/' || path[i] == '#' {
			forms = append(forms, path[i:], path[i+1:], path[:i+1], path[1:i+1])
		}
	}
	slices.SortStableFunc(forms, func(a, b string) int { return len(b) - len(a) })
	for _, form := range forms {
		places := slices.DeleteFunc(slices.Clone(l.templates[form]), func(p Place) bool {
			return !output.IsHTML(p.File)
		})
		if len(places) > 0 && form != path {
			return places
		}
	}
	return nil
}
