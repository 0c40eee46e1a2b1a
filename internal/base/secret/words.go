package secret

import (
	"slices"
	"strings"
)

// wordsOf splits a name at its separators and capitals, into small letters.
func wordsOf(name string) []string {
	var spaced []byte
	for i := range len(name) {
		c := name[i]
		startsWord := i > 0 && isUpper(c) && (!isUpper(name[i-1]) || i+1 < len(name) && isLower(name[i+1]))
		if startsWord || !isUpper(c) && !isLower(c) {
			spaced = append(spaced, ' ')
		}
		if isUpper(c) || isLower(c) {
			spaced = append(spaced, c|0x20)
		}
	}
	return strings.Fields(string(spaced))
}

// among reports whether a list of words, separated by spaces, has the word.
func among(word, list string) bool {
	for other := range strings.FieldsSeq(list) {
		if word == other {
			return true
		}
	}
	return false
}

func anyAmong(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return among(word, list) })
}
