package secret

import "strings"

// secrecy is how strongly a name says that its value is a credential.
type secrecy int

const (
	ordinary secrecy = iota
	// inURL names are secret only as query parameters.
	inURL
	// likely names also serve other ends: a lexer has tokens, and a search
	// widget's API key is public.
	likely
	certain
)

// rank judges the name of a variable, key, header, parameter or flag by its ending.
func rank(name string) secrecy {
	ends := func(endings ...string) bool {
		for _, ending := range endings {
			if endsWith(name, ending) {
				return true
			}
		}
		return false
	}
	last := name[strings.LastIndexAny(name, "_-")+1:]
	is := func(word string) bool { return strings.EqualFold(last, word) }
	compound := len(last) < len(strings.TrimLeft(name, "-"))
	switch {
	case ends("password", "passwd", "passphrase", "secret", "secretkey", "secretaccesskey", "secretkeybase",
		"privatekey", "accountkey", "authtoken", "apitoken", "refreshtoken"):
		return certain
	case ends("token", "apikey", "accesskey", "credential", "credentials", "authorization", "cookie", "webhookurl"),
		is("pass") && name != "PASS", is("auth"), is("pwd") && name != "PWD",
		compound && (last == "KEY" || last == "PAT" || last == "DSN"):
		return likely
	case is("key"), is("sig"), is("code"), is("jwt"), ends("signature", "sessionid"):
		return inURL
	default:
		return ordinary
	}
}

// endsWith compares name's end with small letters, ignoring case, - and _.
func endsWith(name, ending string) bool {
	i, j := len(name)-1, len(ending)-1
	for ; i >= 0 && j >= 0; i-- {
		if name[i]|0x20 == ending[j] {
			j--
		} else if name[i] != '_' && name[i] != '-' {
			return false
		}
	}
	return j < 0
}

// named recognises a value by the word before it.
func (s *scanner) named(start, end int) {
	name := s.text[start:end]
	from, operator := s.operator(end)
	switch {
	case s.eager && s.shortFlag(start, end):
	case operator == 0 && s.eager:
		s.argument(name, end)
	case operator == 0:
	case s.eager:
		s.assignment(name, s.at(start-1), operator, from)
	case rank(name) == certain || isKeyVariable(name):
		from, to := s.value(from)
		value := s.text[from:to]
		// The keys that pages publish, such as a search widget's, are hexadecimal.
		public := rank(name) < certain && value == strings.ToLower(value)
		if !public && looksRandom(value, 20) && s.span(from, func(c byte) bool { return isBase64(c) || isWord(c) }) == to {
			s.add("secret value", from, to)
		}
	}
}

// isKeyVariable recognises the variables and constants that hold a service's key.
func isKeyVariable(name string) bool {
	return (strings.HasSuffix(name, "API_KEY") || strings.HasSuffix(name, "_TOKEN")) && !strings.Contains(name, "PUBLIC")
}

// operator skips the = or : after a name, and returns where the value begins.
func (s *scanner) operator(i int) (from int, operator byte) {
	for s.at(i) == '\\' || s.at(i) == '"' || s.at(i) == '\'' || s.at(i) == ']' {
		i++
	}
	i = s.span(i, isBlank)
	if operator = s.at(i); operator != '=' && operator != ':' {
		return i, 0
	}
	if i++; s.at(i) == '=' || s.at(i) == '>' {
		operator, i = ':', i+1
	}
	if operator == '=' && !isBlank(s.at(i-2)) && isBlank(s.at(i)) {
		return i, 0 // In a shell, NAME= is empty and the next word is a program.
	}
	return s.span(i, isBlank), operator
}

// value finds the extent of a bare or quoted value, and consumes it.
func (s *scanner) value(from int) (int, int) {
	stops := " \t\r\n\x00\x1b\"'`&;"
	switch c := s.at(from); {
	case c == '\\' && s.at(from+1) == '"':
		from, stops = from+2, "\"\r\n\x00"
	case c == '"' || c == '\'' || c == '`':
		to := from + 1
		for ; s.at(to) != c && s.at(to) != '\n' && s.at(to) != 0; to++ {
			if c == '"' && s.at(to) == '\\' && s.at(to+1) == c {
				to++
			}
		}
		s.valueEnd = to
		return from + 1, to
	case s.at(from-1) == 0:
		stops = argSeparator
	}
	s.valueEnd = s.until(from, stops)
	return from, from + len(strings.TrimRight(s.text[from:s.valueEnd], `\`))
}

// hide takes a value unless it only refers to a credential.
func (s *scanner) hide(from, to int) {
	const maxReference = 256 // It is scanned again, so it must be short.
	if to-from > maxReference || !isReference(s.text[from:to]) {
		s.add("named value", from, to)
	} else {
		s.valueEnd = min(s.valueEnd, from+1) // A substitution may hold more.
	}
}

func isReference(value string) bool {
	if rest, ok := strings.CutPrefix(value, "$"); ok {
		return strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, "{") && !strings.Contains(rest, ":-") ||
			rest != "" && !isDigit(rest[0]) && rest == strings.ToUpper(rest) && !strings.Contains(rest, ":-")
	}
	return strings.HasPrefix(value, "{{") || value == Mask || value == "true" || value == "false" || value == "null"
}

// assignment recognises name=value and name: value. before precedes the name.
func (s *scanner) assignment(name string, before, operator byte, from int) {
	secrecy := rank(name)
	switch {
	case operator == ':' && (endsWith(name, "authorization") || endsWith(name, "cookie")):
		s.header(from)
	case name == "--user":
		s.pair(from)
	case before == 0 && name[0] == '-' && secrecy >= likely:
		s.valueEnd = s.until(from, argSeparator)
		s.hide(from, s.valueEnd)
	case secrecy == inURL && operator == '=' && (before == '?' || before == '&' || before == ';'), secrecy >= likely:
		quoted := s.at(from) == '"' || s.at(from) == '\''
		from, to := s.value(from)
		// "unexpected token: x" is prose.
		prose := operator == ':' && secrecy < certain && !strings.ContainsAny(name, "_-") && before != '"' &&
			(to-from < 8 || !quoted && !strings.ContainsAny(s.text[from:to], "0123456789"))
		if !prose {
			s.hide(from, to)
		}
	}
}

// header hides the rest of a header, but for a scheme such as Bearer.
func (s *scanner) header(from int) {
	from = s.span(from, func(c byte) bool { return c == '"' || c == '\'' || c == '\\' })
	if scheme := s.span(from, isAlnum); scheme-from <= len("Negotiate") && s.at(scheme) == ' ' {
		from = scheme + 1
	}
	s.valueEnd = s.until(from, "\r\n\x00\"'\\")
	s.hide(from, s.valueEnd)
}

// argument recognises a value that follows its name after a blank.
func (s *scanner) argument(name string, end int) {
	from := s.span(end, func(c byte) bool { return isBlank(c) || c == 0 })
	if from == end || s.at(from) == '-' {
		return
	}
	switch {
	case name == "-u" || name == "--user" || name == "--proxy-user":
		s.pair(from)
	case name[0] == '-' && rank(name) >= likely && !strings.HasPrefix(name, "--no-") && name != "--with-token",
		strings.Contains(name, "_") && rank(name) == certain:
		s.hide(s.value(from))
	case strings.EqualFold(name, "bearer") || name == "Basic" || rank(name) == certain:
		quoted := s.at(from) == '\''
		if from, to := s.value(from); quoted || to-from >= 8 && strings.ContainsAny(s.text[from:to], "0123456789=") {
			s.hide(from, to)
		} else {
			s.valueEnd = from
		}
	}
}

// pair hides the password of user:password.
func (s *scanner) pair(from int) {
	from, to := s.value(from)
	user, password, ok := strings.Cut(s.text[from:to], ":")
	isGroup := password == user || strings.Trim(password, "0123456789") == ""
	if ok && !isGroup && !strings.HasPrefix(password, "//") {
		s.hide(to-len(password), to)
	}
}

// shortFlag recognises the flags that take a password only in certain programs.
func (s *scanner) shortFlag(start, end int) bool {
	word := s.text[start:end]
	switch word {
	case "mysql", "mysqldump", "mysqladmin", "mariadb", "sshpass", "login", "mongo", "mongosh", "mongodump", "7z":
		s.passwordFlag = "-p"
	case "redis-cli":
		s.passwordFlag = "-a"
	case "sqlcmd", "zip", "unzip":
		s.passwordFlag = "-P"
	case "secret":
		s.passwordFlag = "-b"
	case "--body", "--value", "--secret-string":
		if s.passwordFlag == "-b" || word == "--secret-string" {
			s.hide(s.value(min(end+1, len(s.text))))
			return true
		}
	}
	if s.passwordFlag == "" || !strings.HasPrefix(word, s.passwordFlag) {
		return false
	}
	from := s.span(start+len(s.passwordFlag), func(c byte) bool { return isBlank(c) || c == 0 })
	if s.passwordFlag = ""; s.at(from) != '-' {
		s.hide(s.value(from))
	}
	return true
}
