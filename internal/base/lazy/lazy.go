// Package lazy holds regular expressions that cost a program's start nothing.
package lazy

import (
	"regexp"
	"sync"
)

// Pattern is a regular expression that is compiled on first use. Unlike
// [sync.OnceValue], a variable that holds one is laid out by the linker.
type Pattern struct {
	source   string
	once     sync.Once
	compiled *regexp.Regexp
}

// Regexp returns the pattern with the given source, which must be valid.
func Regexp(source string) *Pattern { return &Pattern{source: source} }

// Get returns the compiled expression.
func (p *Pattern) Get() *regexp.Regexp {
	p.once.Do(func() { p.compiled = regexp.MustCompile(p.source) })
	return p.compiled
}
