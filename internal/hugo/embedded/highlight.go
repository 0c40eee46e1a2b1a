package embedded

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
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

var usePlainLexers = sync.OnceFunc(func() {
	for _, lexer := range slices.Clone(lexers.GlobalLexerRegistry.Lexers) {
		lexers.Register(plainLexer{lexer})
	}
})
