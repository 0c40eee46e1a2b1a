// Package suggest finds the valid name that a mistyped one was meant to be.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxLength bounds the quadratic cost of comparing names.
const maxLength = 256

// Nearest returns the candidate most like name, ignoring case, and whether it
// is close enough to be a likely slip. Of equals, the first wins.
func Nearest(name string, candidates []string) (nearest string, likely bool) {
	name = strings.ToLower(name[:min(len(name), maxLength)])
	best := -1
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(name, strings.ToLower(candidate[:min(len(candidate), maxLength)]))
		if best < 0 || distance < best {
			nearest, best = candidate, distance
		}
	}
	return nearest, best >= 0 && best <= max(2, len(name)/3)
}
