package secret

import "strings"

// scanner visits each word of a text once. Its recognisers look no further
// ahead than a fixed distance, unless they consume what they pass.
type scanner struct {
	text string
	// eager also takes what merely may be a credential.
	eager bool
	found []Match
	// passwordFlag is the short flag that takes a password in the current program.
	passwordFlag string
	// These are how far each recogniser has looked.
	tokenEnd, valueEnd, keyEnd, runEnd, bareEnd int
	// previous is the word before the current one.
	previous string
}

func (s *scanner) scan() {
	for i := 0; i < len(s.text); {
		switch c := s.text[i]; {
		case c == '\\' && i+1 < len(s.text) && strings.IndexByte("nrt\n", s.text[i+1]) >= 0:
			s.word(i+1, s.span(i+1, isWord)) // It may be a Windows path and no escape.
			i += 2
			s.runEnd = min(s.runEnd, i)
		case c == 0x1b: // A colour code would join the word that follows it.
			i = s.span(i+1, func(c byte) bool { return c == '[' || c == ';' || isDigit(c) }) + 1
		case isWord(c):
			end := s.span(i, isWord)
			s.word(i, end)
			i = end
		default:
			if c == '\n' || c == ';' || c == '|' || c == '&' {
				s.passwordFlag = ""
			}
			i++
		}
	}
}

func (s *scanner) word(start, end int) {
	if start == end {
		return
	}
	s.token(start, end)
	s.privateKey(start, end)
	if strings.HasPrefix(s.text[end:], "://") {
		s.userinfo(end + len("://"))
	} else if start >= s.valueEnd {
		s.named(start, end)
	}
	s.previous = s.text[start:end]
}

func (s *scanner) add(kind string, start, end int) {
	if start < end {
		s.found = append(s.found, Match{Kind: kind, Start: start, End: end})
	}
}

// span returns the end of the run of accepted bytes that begins at start.
func (s *scanner) span(start int, accept func(byte) bool) int {
	for start < len(s.text) && accept(s.text[start]) {
		start++
	}
	return start
}

// until returns the position of the first stop byte from start, or the end.
func (s *scanner) until(start int, stops string) int {
	if i := strings.IndexAny(s.text[start:], stops); i >= 0 {
		return start + i
	}
	return len(s.text)
}

// at returns the byte at i, or a line break outside the text.
func (s *scanner) at(i int) byte {
	if i < 0 || i >= len(s.text) {
		return '\n'
	}
	return s.text[i]
}

// userinfo recognises the user:password@ of a URL whose authority begins at start.
func (s *scanner) userinfo(start int) {
	authority := s.text[start:s.until(start, "/ \t\r\n\x00\"<>`")]
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return
	}
	user, password, paired := strings.Cut(authority[:at], ":")
	switch {
	case paired && !isReference(password) && (s.eager || looksRandom(password, 8) && !isSampleHost(authority[at+1:])):
		s.add("password in a URL", start+len(user)+1, start+at)
	case !s.eager || paired:
	case strings.HasSuffix(s.text[:start], "ssh://") || isReference(user):
	default:
		s.add("token in a URL", start, start+at)
	}
	if s.eager && paired && len(user) >= 20 && !isReference(user) {
		s.add("token in a URL", start, start+len(user))
	}
}

func isSampleHost(host string) bool {
	host = strings.ToLower(host)
	return strings.HasPrefix(host, "localhost") || strings.HasPrefix(host, "127.") ||
		strings.Contains(host, "example") || !strings.Contains(host, ".")
}

// privateKey recognises a PEM or PGP block from its first line.
func (s *scanner) privateKey(start, end int) {
	const maxLabel, maxBlock, minBody = 48, 16 << 10, 60
	if start < s.keyEnd || !strings.HasSuffix(s.text[start:end], "-----BEGIN") {
		return
	}
	label, _, closed := strings.Cut(s.text[end:min(end+maxLabel, len(s.text))], "-----")
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return
	}
	from := end + len(label) + len("-----")
	body, _, ended := strings.Cut(s.text[from:min(from+maxBlock, len(s.text))], "-----")
	s.keyEnd = from + len(body)
	for line := range strings.FieldsFuncSeq(body, func(r rune) bool { return r > 0x7f || !isBase64(byte(r)) }) {
		if len(line) >= minBody && !isPlaceholder(line) || s.eager && (ended || len(line) >= minBody/3) {
			s.add("private key", end-len("-----BEGIN"), s.keyEnd)
			return
		}
	}
}

func isDigit(c byte) bool   { return '0' <= c && c <= '9' }
func isUpper(c byte) bool   { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool   { return 'a' <= c && c <= 'z' }
func isAlnum(c byte) bool   { return isLower(c) || isUpper(c) || isDigit(c) }
func isWord(c byte) bool    { return isAlnum(c) || c == '_' || c == '-' }
func isDotted(c byte) bool  { return isWord(c) || c == '.' }
func isPath(c byte) bool    { return isWord(c) || c == '/' }
func isBase64(c byte) bool  { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
func isPadded(c byte) bool  { return isDotted(c) || c == '=' }
func isAddress(c byte) bool { return isPath(c) || c == '@' }
func isBlank(c byte) bool   { return c == ' ' || c == '\t' }

// addGraded is [scanner.add] for a match that may be doubtful.
func (s *scanner) addGraded(kind string, start, end int, doubtful bool) {
	s.found = append(s.found, Match{Kind: kind, Start: start, End: end, Doubtful: doubtful})
}
