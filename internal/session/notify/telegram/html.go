package telegram

import (
	"html"
	"strings"

	"github.com/gatepost/gatepost/internal/base/text"
)

// maxMessageBytes keeps a message, before escaping, within the API's 4,096
// characters however they are counted.
const maxMessageBytes = 4000

// HTML builds a message in which all text stays text. What does not fit is cut.
type HTML struct {
	markup strings.Builder
	used   int
}

// Bold adds a heading line.
func (h *HTML) Bold(s string) *HTML { return h.add("<b>", text.Line(s), "</b>") }

// Text adds a line of gatepost's own words.
func (h *HTML) Text(s string) *HTML { return h.add("", text.Line(s), "") }

// Block adds lines of someone else's text. Within a block, Telegram makes no
// link, mention or tappable command of it.
func (h *HTML) Block(s string) *HTML { return h.add("<pre>", text.Terminal(s), "</pre>") }

// Fits reports whether a block would be added whole.
func (h *HTML) Fits(block string) bool { return h.used+len(text.Terminal(block)) <= maxMessageBytes }

func (h *HTML) add(open, s, end string) *HTML {
	if room := maxMessageBytes - h.used; room > 0 && s != "" {
		s = text.Clip(s, room)
		h.used += len(s) + 1
		h.markup.WriteString(open + html.EscapeString(s) + end + "\n")
	}
	return h
}

func (h *HTML) String() string { return strings.TrimSuffix(h.markup.String(), "\n") }
