// Package suggest finds the valid name that a mistyped one was meant to be.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxLength bounds the quadratic cost of comparing names.
const maxLength = 256

// Nearest returns the candidate most like name, ignoring case. Of equals, the first wins.
func Nearest(name string, candidates []string) string {
	nearest, _ := nearestWithin(maxLength, name, candidates)
	return nearest
}

// Likely is like [Nearest], but finds only a candidate that is close enough for name to be a slip.
func Likely(name string, candidates []string) (nearest string, found bool) {
	return nearestWithin(max(2, len(plain(name))/3), name, candidates)
}

func nearestWithin(edits int, name string, candidates []string) (nearest string, found bool) {
	name = plain(name)
	for _, candidate := range candidates {
		other := plain(candidate)
		if fewestEdits(name, other) > edits {
			continue
		}
		if distance := levenshtein.ComputeDistance(name, other); distance <= edits {
			nearest, found, edits = candidate, true, distance-1
		}
	}
	return nearest, found
}

func plain(name string) string { return strings.ToLower(name[:min(len(name), maxLength)]) }

// fewestEdits is a quick lower bound of the distance: the letters that one name has and the other lacks.
func fewestEdits(a, b string) int {
	var letters [64]int16
	extra, missing := 0, 0
	for _, letter := range a {
		letters[letter%64]++
		extra++
	}
	for _, letter := range b {
		if letters[letter%64] > 0 {
			letters[letter%64]--
			extra--
		} else {
			missing++
		}
	}
	return max(extra, missing)
}
