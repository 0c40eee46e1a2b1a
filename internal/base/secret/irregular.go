package secret

import (
	"encoding/base64"
	"regexp"
	"strings"
	"sync"
)

// pattern is a kind of token that no prefix alone gives away. Its expression is
// compiled only once a text holds the hint.
type pattern struct{ hint, kind, expression string }

var patterns = [...]pattern{
	{".ey", webToken, `ey[A-Za-z0-9]{17,}\.ey[\w/\\-]{17,}\.[\w/\\-]{10,}={0,2}`},
	{"ZXlKaGJHY2lPaU", "encoded JSON web token", `ZXlK[\w/+-]{100,}={0,2}`},
	{".", "Discord bot token", `[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,40}`},
	{".atlasv1.", "Terraform token", `[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60,70}`},
	{"Q~", "Azure client secret", `[\w~.-]{3}\dQ~[\w~.-]{31,34}`},
	{"_mmk", "MaxMind licence key", `[A-Za-z0-9]{6}_[A-Za-z0-9]{29}_mmk`},
	{"A3-", "1Password secret key", `A3-[A-Z0-9]{6}-(?:[A-Z0-9]{11}|[A-Z0-9]{6}-[A-Z0-9]{5})(?:-[A-Z0-9]{5}){3}`},
	{"pat", "Airtable token", `pat[A-Za-z0-9]{14}\.[a-f0-9]{64}`},
	{"at.", "Harness key", `[ps]at\.[\w-]{22}\.[A-Za-z0-9]{24}\.[A-Za-z0-9]{20}`},
	{".acc", "Authress key", `(?:sc|ext|scauth|authress)_\w{5,30}\.\w{4,6}\.acc[\w-]{11,33}\.[\w+/=-]{30,120}`},
	{"v1.0-", "Cloudflare origin key", `v1\.0-[a-f0-9]{24}-[a-f0-9]{146}`},
	{"dapi", "Databricks token", `dapi[a-f0-9]{32}(?:-\d)?`},
	{"4b1d", "ClickHouse key", `4b1d[A-Za-z0-9]{38}`},
	{"SK", "Twilio key", `SK[0-9a-fA-F]{32}`},
	{"EAA", "Facebook token", `EAA[MC][A-Za-z0-9]{100,}`},
	{"EAAA", "Square token", `EAAA[\w-]{60}`},
	{"|", "Facebook token", `\d{15,16}\|[\w-]{27,40}`},
	{"s.", "Vault token", `s\.[A-Za-z0-9]{24}`},
}

const webToken = "JSON web token"

var compiled [len(patterns)]struct {
	sync.Once
	*regexp.Regexp
}

// irregular recognises a token that makes up a whole run of token characters.
func (s *scanner) irregular(start int) {
	const shortest, longest = 26, 16 << 10
	if start < s.runEnd {
		return
	}
	s.runEnd = s.span(start, func(c byte) bool { return isDotted(c) || c == '~' || c == '|' })
	run := strings.TrimRight(s.text[start:s.runEnd], ".|")
	if len(run) < shortest || len(run) > longest || !looksRandom(run, shortest) && !strings.HasPrefix(run, "ey") {
		return
	}
	rest := s.text[start:min(start+longest, len(s.text))]
	for i, p := range patterns {
		if !strings.Contains(run, p.hint) {
			continue
		}
		compiled[i].Do(func() { compiled[i].Regexp = regexp.MustCompile(`^(?:` + p.expression + `)`) })
		token := compiled[i].FindString(rest)
		end := start + len(token)
		// A hash can begin with any hexadecimal digits.
		if len(token) < len(run) || isHex(token) || s.inEncodedData(start, end) ||
			p.kind != webToken && isPlaceholder(token) {
			continue
		}
		isSample := p.kind == webToken && isSampleWebToken(token)
		s.runEnd = end
		if s.eager || !isSample {
			s.add(p.kind, start, end)
		}
		s.valueEnd = max(s.valueEnd, end)
		return
	}
}

// isSampleWebToken recognises the tokens of tutorials and standards, and
// Supabase's anonymous key, which is meant to be published.
func isSampleWebToken(token string) bool {
	parts := strings.Split(token, ".")
	claims, _ := base64.RawURLEncoding.DecodeString(parts[1]) // What is decoded before a fault is enough.
	for _, sign := range [...]string{"John Doe", `"1234567890"`, "example.com", `"role":"anon"`, "supabase-demo"} {
		if strings.Contains(string(claims), sign) {
			return true
		}
	}
	return isPlaceholder(parts[2])
}
