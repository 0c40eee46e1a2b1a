package secret

import (
	"encoding/base64"
	"slices"
	"strings"
)

// namedValue is the kind of a credential that only its name gives away.
const namedValue = "secret value"

// generatedValue recognises a random value that is given to a secret name, in
// the syntax of most languages and settings files.
func (s *scanner) generatedValue(start, end int) {
	const minValue = 10
	name := s.text[start:end]
	from, to, ok := s.givenValue(start, end)
	if !ok || to-from < minValue {
		return
	}
	value := s.text[from:to]
	words := wordsOf(name)
	isPair := strings.Contains(value, ":")
	switch {
	case name == "Basic":
		if pair, err := base64.StdEncoding.DecodeString(value); err == nil {
			if _, password, _ := strings.Cut(string(pair), ":"); looksRandom(password, 8) {
				s.add("password in a header", from, to)
			}
		}
	case name == "--user" || isUserFlag(name):
		_, password, _ := strings.Cut(value, ":")
		isCurl := strings.Contains(s.text[max(start-400, 0):start], "curl")
		if isCurl && looksRandom(password, 8) {
			s.add("password", to-len(password), to)
		}
	case isPair && !slices.Contains(words, "contribsys") && !slices.Contains(words, "password"):
	case strings.HasPrefix(value, "eyJ") && strings.Contains(value, "."), isDigest(value), isFilePath(value):
	default:
		shortest, doubtful := shortestSecret(words, name == strings.ToUpper(name), value)
		if shortest > 0 && looksRandom(withoutLabel(value), shortest) {
			s.addGraded(namedValue, from, to, doubtful || s.isPublic(words, from, to))
		}
	}
}

// givenValue finds the literal that follows a name: after an operator, in an XML
// element, as the second argument of a call, or after an authorization scheme.
func (s *scanner) givenValue(start, end int) (from, to int, ok bool) {
	const maxName, maxValue = 80, 512
	name := s.text[start:end]
	if len(name) > maxName || strings.HasSuffix(s.text[:start], "::") {
		return 0, 0, false
	}
	i := s.span(end, func(c byte) bool { return isQuote(c) || c == ']' || c == '\\' })
	quotedName := i > end
	i = s.skipType(s.span(i, isBlank))
	from = s.span(i, func(c byte) bool { return c == '=' || c == ':' || c == '>' || c == '|' || c == '?' })
	needsQuote := false
	switch operator := s.text[i:from]; {
	case operator == ">" && s.at(start-1) == '<':
		from = s.span(from, func(c byte) bool { return c <= ' ' })
	case operator == "" && s.at(i) == '.' && s.at(i+1) == '=':
		from, needsQuote = i+2, true
	case operator == "" && s.at(i) == ',' && quotedName:
		from, needsQuote = i+1, true
	case operator == "" && quotedName && strings.HasPrefix(s.text[i:], "value="):
		from = i + len("value=")
	case operator == "" && i > end && (name == "Basic" || name == "Token" || strings.EqualFold(name, "bearer") ||
		name[0] == '-' || s.previous == "ENV"):
	case operator == "" || operator == "::" || operator == ">" || operator == "|" || operator == "?":
		return 0, 0, false
	}
	if from = s.span(from, isBlank); s.at(from) == '\\' {
		from++
	}
	quoted := isQuote(s.at(from))
	if quoted {
		from++
		to = s.span(from, func(c byte) bool { return inValue(c, true) })
	} else {
		s.bareEnd = s.span(max(from, s.bareEnd), func(c byte) bool { return inValue(c, false) })
		to = s.bareEnd
	}
	if to-from > maxValue {
		return 0, 0, false
	}
	next := s.at(to)
	isLiteral := quoted && (isQuote(next) || next == '\\' || next == '&') ||
		!quoted && !needsQuote && next != '(' && next != '[' && next != '{'
	if value := s.text[from:to]; !quoted && strings.Contains(value, ".") && !holds(value, isDigit) {
		return 0, 0, false // It is the field of an object.
	}
	return from, to, isLiteral && to > from && strings.IndexByte("$%@{<", s.text[from]) < 0
}

// skipType passes the type of a variable that is declared with a value.
func (s *scanner) skipType(i int) int {
	if c := s.at(i); c != ':' && c != 's' {
		return i
	}
	for _, spelling := range [...]string{"string =", ": string =", ": String =", ": str =", ": &str ="} {
		if strings.HasPrefix(s.text[i:], spelling) {
			return i + len(spelling) - 1
		}
	}
	return i
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func inValue(c byte, quoted bool) bool {
	if quoted {
		return c > ' ' && c < 0x7f && !isQuote(c) && c != '\\'
	}
	return isBase64(c) || isDotted(c) || strings.IndexByte("~:%!#@*^", c) >= 0
}

// services issue keys of no special shape, which are often named only after them.
const services = `adafruit adobe airtable algolia alibaba asana atlassian beamer bintray bitbucket bittrex cloudflare
	codecov cohere coinbase confluence confluent contentful contribsys datadog discord droneci dropbox etsy facebook
	fastly finicity finnhub flickr freshbooks gitter gocardless heroku hubspot intercom jfrog jira kraken kucoin
	launchdarkly linkedin looker mailchimp mailgun mapbox mattermost meraki messagebird netlify newrelic relic
	nytimes okta plaid privateai rapidapi sendbird sentry snyk sonar sourcegraph squarespace sumo sumologic
	travis twitch twitter typeform yandex zendesk`

// shortestSecret returns the length from which a random value with such a name is
// a credential, or zero if it never is.
func shortestSecret(words []string, isConstant bool, value string) (length int, doubtful bool) {
	for len(words) > 1 && among(words[len(words)-1], "v prod production live dev staging value base string old new") {
		words = words[:len(words)-1]
	}
	if len(words) == 0 || anyAmong(words, "example sample fake mock dummy expected want invalid csrf xsrf "+
		"page next continuation cursor cancellation idempotency hash hashed sha md digest checksum encrypted") {
		return 0, false
	}
	last, before := words[len(words)-1], words[:len(words)-1]
	ends := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(last, ending) })
	}
	switch {
	case ends("password", "passwd", "passphrase") || among(last, "pass pwd"):
		return 10, false
	case ends("secret", "token", "apikey", "secretkey", "accesskey", "authkey", "appkey", "licensekey"),
		among(last, "credential credentials creds auth authorization bearer pat"),
		last == "key" && anyAmong(before, "api secret access auth app admin license licence master signing "+
			"encryption private account subscription service deploy client consumer write shared"):
		return 14, false
	case anyAmong(words, services) && (len(words) == 1 || among(last, "key id login api com")):
		return 14, last == "id"
	case last == "key" && len(before) > 0 && !anyAmong(before, "cache primary foreign sort partition row gpg pgp host"):
		// Tests of ciphers name their inputs so, in hexadecimal.
		return 20, !isConstant && !isMixedCase(value) || strings.ContainsAny(value, "/+=") && !isConstant
	case last == "key" && len(before) == 0 && isMixedCase(value):
		return 20, true
	}
	return 0, false
}

// withoutLabel drops the plain words that issuers put before a key, as in live_….
func withoutLabel(value string) string {
	for {
		i := strings.IndexAny(value, "-_.")
		if i < 1 || len(value)-i <= 20 || holds(value[:i], func(c byte) bool { return !isLower(c) }) {
			return value
		}
		value = value[i+1:]
	}
}

// isPublic recognises the keys that are made to be published in web pages.
func (s *scanner) isPublic(words []string, from, to int) bool {
	const reach = 200
	near := strings.ToLower(s.text[max(from-reach, 0):min(to+reach, len(s.text))])
	isSearchBox := !anyAmong(words, "admin write secret") && isHex(s.text[from:to]) &&
		(strings.Contains(near, "search") || strings.Contains(near, "indexname") ||
			strings.Contains(near, "index_name"))
	label, _, _ := strings.Cut(strings.NewReplacer(".", "_", "-", "_").Replace(s.text[from:to]), "_")
	return isSearchBox || among(label, "pk phc pub pubkey NRJS") ||
		anyAmong(words, "public pub publishable site anon verification verify analytics beacon test")
}
