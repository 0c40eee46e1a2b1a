package secret

import "strings"

// followers lists, for each letter from a to z, the letters that commonly come
// next in English and in code. They make up 97% of the pairs in such words and
// 40% of those in random text.
var followers = [26]string{
	"bcdfgiklmnprstuvy", "aeilorsuy", "acehiklorstu", "adeilorsu", "abcdefgilmnpqrstvwxy", "aefilorstu", "aehilnorsu",
	"aeiort", "abcdefglmnoprstvxz", "e", "aeins", "adeilostuy", "abeimopsu", "acdefgiklnopstuvy",
	"abcdefgiklmnoprstuvw", "aeiloprstuy", "u", "acdefgiklmnorstuvy", "acehiklopstuwy", "acehiloprstuwy",
	"abcdefgilmnprst", "aeio", "aehinors", "aeipt", "lnprst", "e",
}

// randomness weighs each pair of neighbouring letters and digits. Random text
// scores about 2.5 for each character, and names and prose less than zero.
func randomness(s string) (score int) {
	mixed := isMixedCase(s)
	for i := 1; i < len(s); i++ {
		switch a, b := s[i-1], s[i]; {
		case !isAlnum(a) || !isAlnum(b), isDigit(a) && isDigit(b), a == b:
		case isDigit(a) || isDigit(b):
			score += 3
		case isLower(a) && isUpper(b):
			score += 2
		case strings.IndexByte(followers[a|0x20-'a'], b|0x20) < 0:
			score += 5
		case mixed && isUpper(b):
			score++
		default:
			score -= 2
		}
	}
	return score
}

// looksRandom reports whether a value was generated and not typed.
func looksRandom(value string, minLength int) bool {
	if len(value) < minLength || isPlaceholder(value) || isSequence(value) {
		return false
	}
	return isHex(strings.ReplaceAll(value, "-", "")) || randomness(value) >= len(value)*4/5
}

// isPlaceholder reports whether a value was made up for documentation.
func isPlaceholder(value string) bool {
	value = strings.ToLower(value)
	for _, sign := range [...]string{
		"example", "xxxxxx", "your_", "your-", "yourtoken", "yourkey", "_here", "-here", "redacted",
		"placeholder", "changeme", "replace", "dummy", "sample", "000000000", "...", "***", "deadbeef",
	} {
		if strings.Contains(value, sign) {
			return true
		}
	}
	return value == "" || strings.Trim(value, value[:1]) == ""
}

// isSequence reports whether much of a value counts up or repeats, as abc123,
// a1b2c3 and aabbcc do.
func isSequence(value string) bool {
	value = strings.ToLower(value)
	counting, alternating := 0, 0
	for i := 2; i < len(value); i++ {
		if value[i]-value[i-1] <= 1 {
			counting++
		}
		if value[i]-value[i-2] <= 1 {
			alternating++
		}
	}
	return max(counting, alternating)*2 > len(value)
}

// isHex reports whether s is hexadecimal, in one case, with both letters and digits.
func isHex(s string) bool {
	return strings.Trim(s, "0123456789abcdefABCDEF") == "" && !isMixedCase(s) &&
		holds(s, isDigit) && holds(s, func(c byte) bool { return !isDigit(c) })
}

func isMixedCase(s string) bool { return holds(s, isLower) && holds(s, isUpper) }

func holds(s string, accept func(byte) bool) bool {
	for i := range len(s) {
		if accept(s[i]) {
			return true
		}
	}
	return false
}
