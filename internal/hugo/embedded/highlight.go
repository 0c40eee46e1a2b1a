package embedded

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/alecthomas/chroma/v2/styles"
)

// colourCode says whether the build in progress colours its code blocks. That
// can take a fifth of the time, and adds no link or anchor.
var colourCode atomic.Bool

// plainLexer is a language's lexer that, unless code is coloured, takes all of it for plain text.
type plainLexer struct{ chroma.Lexer }

func (l plainLexer) Tokenise(options *chroma.TokeniseOptions, text string) (chroma.Iterator, error) {
	if colourCode.Load() {
		return l.Lexer.Tokenise(options, text)
	}
	return chroma.Literator(chroma.Token{Type: chroma.Text, Value: text}), nil
}

// plainStyle has no colours. Hugo turns a style into CSS anew for each code block.
const plainStyle = "gatepost-plain"

var allowPlainCode = sync.OnceFunc(func() {
	styles.Register(chroma.MustNewStyle(plainStyle, nil))
	for _, lexer := range slices.Clone(lexers.GlobalLexerRegistry.Lexers) {
		lexers.Register(plainLexer{lexer})
	}
})
