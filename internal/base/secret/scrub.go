package secret

import (
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/fspath"
)

// randomWords finds what only looks generated, wherever it stands.
func (s *scanner) randomWords() {
	const shortest = 12
	for i := 0; i < len(s.text); i++ {
		start := i
		if i = s.span(i, inField); i-start >= shortest {
			s.randomField(start, i)
		}
	}
}

// inField accepts the characters of an address, a path or a value.
func inField(c byte) bool { return c > ' ' && strings.IndexByte("\"'`<>|;,()[]{}", c) < 0 }

// randomField looks at one field part by part. The parts of an address are
// never paths, and in the address of a hook even an id is the credential.
func (s *scanner) randomField(start, end int) {
	field := s.text[start:end]
	isURL := strings.Contains(field, "://") && !strings.Contains(field, "file://")
	if host, _, hasPath := strings.Cut(field, "/"); hasPath && isTopDomain(strings.TrimPrefix(path.Ext(host), ".")) {
		isURL = true
	}
	isHook := isURL && slices.ContainsFunc([]string{"hook", "trigger", "ping"}, func(word string) bool {
		return strings.Contains(field, word+"/") || strings.Contains(field, word+"s/") ||
			strings.Contains(field, word+"s.") || strings.Contains(field, word+".")
	})
	for i := start; i < end; i++ {
		from := i
		i = s.span(i, func(c byte) bool { return inField(c) && strings.IndexByte("=:@?&", c) < 0 })
		if part := s.text[from:i]; !isDigest(part) && (isURL || !isFilePath(part)) {
			s.randomPart(from, i, isHook)
		}
	}
}

// randomPart finds the runs of random pieces between plain words. A piece is a
// run of letters and digits.
func (s *scanner) randomPart(start, end int, isHook bool) {
	const minPiece, minMixedPiece, minRun = 16, 12, 18
	from, to, random := start, start, false
	finish := func() {
		run := s.text[from:to]
		if random || len(run) >= minRun && isMixedCase(run) && randomness(run) >= len(run)*3/4 {
			s.add("random text", from, to)
		}
		from, random = to, false
	}
	for i := s.span(start, isPunctuation); i < end; i = s.span(i, isPunctuation) {
		at := i
		if id := s.text[i:min(i+len(sampleUUID), end)]; isUUID(id) {
			finish()
			if i += len(id); isHook {
				s.add("random text", at, i)
			}
			continue
		}
		i = s.span(i, isAlnum)
		piece := s.text[at:i]
		score := randomness(piece)
		isPlain := len(piece) >= 3 && score < 0 && !isMixedCase(piece[1:]) && !isHex(piece)
		isTime := len(piece) > 9 && piece[8] == 'T' && strings.Trim(piece, "0123456789TZ") == ""
		if isPlain || isTime || !isHook && s.isID(at, i) {
			finish()
			continue
		}
		if from == to || at-to > 2 || s.text[to:at] == ".." {
			finish()
			from = at
		}
		to = i
		random = random || len(piece) >= minPiece && (isHex(piece) || score >= len(piece)*2/5) ||
			len(piece) >= minMixedPiece && isMixedCase(piece) && score >= len(piece)*3/2
	}
	finish()
}

func isPunctuation(c byte) bool { return !isAlnum(c) }

// isID recognises a commit id, a hash, and the id of a cloud resource, such as
// i-0123456789abcdef0. 32 digits are more often a key than an MD5 hash.
func (s *scanner) isID(start, end int) bool {
	piece := s.text[start:end]
	if len(piece) < 7 || !isHex(piece) {
		return false
	}
	switch len(piece) {
	case 40, 56, 64, 96, 128:
		return true
	case 17:
		return s.at(start-1) == '-'
	}
	near := strings.ToLower(s.text[max(start-40, 0):min(end+40, len(s.text))])
	return len(piece) < 16 || strings.Contains(near, "md5") || strings.HasSuffix(s.text[:start], "sha256:")
}

const sampleUUID = "00000000-0000-0000-0000-000000000000"

func isUUID(s string) bool {
	return len(s) == len(sampleUUID) && s[8] == '-' && s[13] == '-' && s[18] == '-' && s[23] == '-' &&
		strings.Trim(s, "0123456789abcdefABCDEF-") == ""
}

// isDigest recognises a hash as lock files and web pages write it.
func isDigest(s string) bool {
	algorithm, _, _ := strings.Cut(s, "-")
	return algorithm == "sha1" || algorithm == "sha256" || algorithm == "sha384" || algorithm == "sha512"
}

// isFilePath reports whether s begins like a path or ends like a file's name.
func isFilePath(s string) bool {
	s = fspath.Slashed(s)
	if first, _, nested := strings.Cut(s, "/"); nested && (first == "." || first == ".." || first == "~") {
		return true
	}
	if rest, absolute := strings.CutPrefix(s, "/"); absolute {
		first, _, nested := strings.Cut(rest, "/")
		if nested && len(first) >= 3 && randomness(first) <= len(first) && !isMixedCase(first[1:]) {
			return true
		}
	}
	extension := strings.TrimPrefix(path.Ext(s), ".")
	return len(extension) >= 2 && len(extension) <= 5 && isLower(extension[0]) && !holds(extension, isUpper) &&
		!holds(extension, isPunctuation) && !isTopDomain(extension)
}

func isTopDomain(s string) bool { return among(s, "com net org io dev app") }
