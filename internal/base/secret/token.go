package secret

import "strings"

// shape is a kind of token that its issuer made recognisable by a prefix.
type shape struct {
	prefix, kind string
	body         func(byte) bool
	// length is the shortest real body.
	length int
	// harmless marks tokens that are often public or short-lived. They are
	// redacted but not reported.
	harmless bool
}

// shapes is searched in order, so a prefix stands before its own prefixes.
var shapes = [...]shape{
	{"ghp_", "GitHub token", isAlnum, 36, false},
	{"gho_", "GitHub token", isAlnum, 36, false},
	{"ghu_", "GitHub token", isAlnum, 36, false},
	{"ghs_", "GitHub token", isDotted, 36, false},
	{"ghr_", "GitHub token", isAlnum, 36, false},
	{"github_pat_", "GitHub token", isWord, 50, false},
	{"glpat-", "GitLab token", isDotted, 20, false},
	{"glrt-", "GitLab token", isDotted, 20, false},
	{"gldt-", "GitLab token", isDotted, 20, false},
	{"glsa_", "Grafana token", isWord, 32, false},
	{"AKIA", "AWS access key", isKeyID, 16, false},
	{"ASIA", "AWS access key", isKeyID, 16, false},
	{"AIza", "Google API key", isWord, 35, false},
	{"GOCSPX-", "Google client secret", isWord, 28, false},
	{"ya29.", "Google access token", isDotted, 50, false},
	{"xoxb-", "Slack token", isWord, 24, false},
	{"xoxp-", "Slack token", isWord, 24, false},
	{"xoxa-", "Slack token", isWord, 24, false},
	{"xoxr-", "Slack token", isWord, 24, false},
	{"xoxs-", "Slack token", isWord, 24, false},
	{"xapp-", "Slack token", isWord, 40, false},
	{"hooks.slack.com/services/", "Slack webhook", isPath, 40, false},
	{"discord.com/api/webhooks/", "Discord webhook", isPath, 70, false},
	{"sk-ant-", "Anthropic API key", isWord, 32, false},
	{"sk-proj-", "OpenAI API key", isWord, 32, false},
	{"sk-svcacct-", "OpenAI API key", isWord, 32, false},
	{"sk-admin-", "OpenAI API key", isWord, 32, false},
	{"sk-or-v1-", "OpenRouter API key", isAlnum, 48, false},
	{"sk-", "API key", isAlnum, 32, false},
	{"sk_live_", "Stripe key", isAlnum, 20, false},
	{"rk_live_", "Stripe key", isAlnum, 20, false},
	{"sk_test_", "Stripe test key", isAlnum, 20, true},
	{"whsec_", "webhook secret", isBase64, 32, false},
	{"npm_", "npm token", isAlnum, 36, false},
	{"pypi-Ag", "PyPI token", isWord, 50, false},
	{"rubygems_", "RubyGems key", isAlnum, 48, false},
	{"dckr_pat_", "Docker token", isWord, 27, false},
	{"hf_", "Hugging Face token", isAlnum, 34, false},
	{"gsk_", "Groq API key", isAlnum, 48, false},
	{"xai-", "xAI API key", isAlnum, 60, false},
	{"dop_v1_", "DigitalOcean token", isAlnum, 64, false},
	{"nfp_", "Netlify token", isAlnum, 36, false},
	{"SG.", "SendGrid key", isDotted, 60, false},
	{"shpat_", "Shopify token", isAlnum, 32, false},
	{"hvs.", "Vault token", isWord, 24, false},
	{"lin_api_", "Linear API key", isAlnum, 40, false},
	{"sbp_", "Supabase token", isAlnum, 40, false},
	{"sntrys_", "Sentry token", isBase64, 60, false},
	{"tskey-", "Tailscale key", isWord, 36, false},
	{"AGE-SECRET-KEY-1", "age key", isAlnum, 58, false},
	{"eyJ", "JSON web token", isDotted, 60, true},
}

func isKeyID(c byte) bool { return isUpper(c) || isDigit(c) }

// minSuspect is the shortest body that is redacted, as a token may be cut short.
const minSuspect = 16

// token recognises a token at the start of a word, or after a - or _ in it.
func (s *scanner) token(start, end int) {
	s.botToken(start, end)
	for i := start; i < end; i++ {
		if i >= s.tokenEnd && (i == start || !isAlnum(s.text[i-1]) || i == start+2 && s.at(start-1) == '%') {
			s.shaped(i)
		}
	}
}

func (s *scanner) shaped(start int) {
	// Every token is one long run without a blank, which rules out most words.
	const shortest = 3 + minSuspect
	if len(s.text)-start < shortest || strings.IndexByte(s.text[start:start+shortest], ' ') >= 0 {
		return
	}
	for i := range shapes {
		shape := &shapes[i]
		if shape.prefix[0] != s.text[start] || !strings.HasPrefix(s.text[start:], shape.prefix) {
			continue
		}
		from := start + len(shape.prefix)
		body := strings.TrimRight(s.text[from:s.span(from, shape.body)], ".")
		if len(body) >= minSuspect {
			s.tokenEnd = from + len(body)
		}
		if s.eager && len(body) >= minSuspect || !shape.harmless && shape.fits(body) {
			s.add(shape.kind, start, s.tokenEnd)
		}
		return
	}
}

// fits reports whether body could have been issued.
func (sh *shape) fits(body string) bool {
	if sh.length == minSuspect && len(body) != sh.length {
		return false // So short a token is told from a word in capitals only by its exact length.
	}
	isName := !strings.ContainsFunc(body, func(r rune) bool { return isUpper(byte(r)) || isDigit(byte(r)) }) &&
		strings.ContainsAny(body, "-_.")
	return len(body) >= sh.length && !isName && !isPlaceholder(body)
}

// botToken recognises Telegram's digits:secret, which in a URL follows "bot".
func (s *scanner) botToken(start, end int) {
	if s.at(end) != ':' || !isDigit(s.text[end-1]) {
		return
	}
	id := end
	for id > start && isDigit(s.text[id-1]) {
		id--
	}
	body := s.text[end+1 : s.span(end+1, isWord)]
	issued := end-id >= 8 && len(body) >= 34 && len(body) <= 36 && strings.HasPrefix(body, "AA") && !isPlaceholder(body)
	if issued || s.eager && end-id >= 5 && len(body) >= 30 {
		s.add("Telegram bot token", id, end+1+len(body))
	}
}

// isPlaceholder reports whether a value was made up for documentation.
func isPlaceholder(value string) bool {
	value = strings.ToLower(value)
	for _, mark := range [...]string{
		"example", "xxxxxx", "your_", "your-", "yourtoken", "yourkey", "_here", "-here", "redacted",
		"placeholder", "changeme", "replace", "dummy", "sample", "000000000", "...", "***",
	} {
		if strings.Contains(value, mark) {
			return true
		}
	}
	return value == "" || strings.Trim(value, value[:1]) == ""
}

// looksRandom reports whether a value was generated and not typed: it is long
// enough, has digits, and changes often between digits, capitals and small letters.
func looksRandom(value string, minLength int) bool {
	changes, digits := 0, 0
	for i := 1; i < len(value); i++ {
		a, b := value[i-1], value[i]
		if isAlnum(a) && isAlnum(b) && (isDigit(a) != isDigit(b) || isLower(a) && isUpper(b)) {
			changes++
		}
		if isDigit(b) {
			digits++
		}
	}
	return len(value) >= minLength && digits > 0 && changes*5 >= len(value) && !isPlaceholder(value)
}
