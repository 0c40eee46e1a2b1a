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
		"privatekey", "accountkey", "authtoken", "apitoken", "refreshtoken", "signingkey", "encryptionkey",
		"masterkey"):
		return certain
	case ends("token", "apikey", "accesskey", "credential", "credentials", "authorization", "cookie", "webhookurl"),
		ends("authkey", "appkey", "adminkey", "licensekey", "subscriptionkey", "hookurl", "creds"),
		is("pass") && name != "PASS", is("auth"), is("pwd") && name != "PWD",
		compound && (last == "KEY" || last == "PAT" || last == "DSN"):
		return likely
	case is("key"), is("sig"), is("code"), is("jwt"), ends("signature", "sessionid", "session"):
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
	s.generatedValue(start, end)
	if !s.eager || s.shortFlag(start, end) {
		return
	}
	name := s.text[start:end]
	if from, operator := s.operator(end); operator == 0 {
		s.argument(name, end)
	} else {
		s.assignment(name, s.at(start-1), operator, from)
	}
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
	case rank(name) >= likely && s.at(from) == '(':
		s.tuple(from)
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
	case name == "--user" || name == "--proxy-user" || name == "-U" || isUserFlag(name):
		s.pair(from)
	case name[0] == '-' && rank(name) >= likely && !strings.HasPrefix(name, "--no-") && name != "--with-token",
		rank(name) >= likely && among(s.previous, "set setx setenv ENV"):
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

// isUserFlag recognises -u, also at the end of a group such as curl's -su.
func isUserFlag(name string) bool {
	return len(name) >= 2 && len(name) <= 7 && name[0] == '-' && name[1] != '-' && name[len(name)-1] == 'u'
}

// pair hides the password of user:password, or a key that stands in for the user.
func (s *scanner) pair(from int) {
	from, to := s.value(from)
	user, password, ok := strings.Cut(s.text[from:to], ":")
	if !ok && s.passwordFlag == "," {
		user, password, ok = strings.Cut(s.text[from:to], ",")
	}
	switch {
	case !ok || password == user || strings.HasPrefix(password, "//"):
	case password == "":
		s.hide(from, to-1)
	case strings.Trim(password+user, "0123456789") != "": // Two numbers are a user and a group.
		s.hide(to-len(password), to)
	}
}

// tuple hides the password of ("user", "password").
func (s *scanner) tuple(from int) {
	const maxUser = 128
	if comma := strings.IndexAny(s.text[from:min(from+maxUser, len(s.text))], ",)"); comma >= 0 &&
		s.text[from+comma] == ',' {
		if from = s.span(from+comma+1, isBlank); strings.IndexByte(`'"\`, s.at(from)) >= 0 {
			s.hide(s.value(from))
		}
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
	case "secret", "curl":
		s.passwordFlag = "-b"
	case "vercel", "vc", "flyctl", "fly", "doctl":
		s.passwordFlag = "-t"
	case "ldapsearch", "ldapmodify", "ldapadd", "add-generic-password":
		s.passwordFlag = "-w"
	case "lftp":
		s.passwordFlag = "," // It stands between the user and the password.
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
