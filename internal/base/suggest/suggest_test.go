package suggest

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/agnivade/levenshtein"
)

func TestSuggestionsAreThoseOfComparingEveryName(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("abcB-é界!")
	word := func() string {
		picked := make([]rune, random.IntN(12))
		for i := range picked {
			picked[i] = letters[random.IntN(len(letters))]
		}
		return string(picked)
	}
	for range 2000 {
		name, candidates := word(), []string{word(), word(), word(), word()}
		distance := func(other string) int { return levenshtein.ComputeDistance(plain(name), plain(other)) }
		want := slices.MinFunc(candidates, func(a, b string) int { return distance(a) - distance(b) })
		if got := Nearest(name, candidates); got != want {
			t.Fatalf("Nearest(%q, %q) = %q, want %q", name, candidates, got, want)
		}
		got, found := Likely(name, candidates)
		if found != (distance(want) <= max(2, len(name)/3)) || found && got != want {
			t.Fatalf("Likely(%q, %q) = %q, %t; the nearest is %q", name, candidates, got, found, want)
		}
	}
}
