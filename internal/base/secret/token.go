package secret

import "strings"

// shape is a kind of token that its issuer made recognisable by a prefix.
type shape struct {
	prefix, kind string
	body         func(byte) bool
	// length is the shortest real body.
	length int
	// forTests marks a token that opens only its issuer's test system.
	forTests bool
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
	{"glcbt-", "GitLab token", isDotted, 22, false},
	{"glffct-", "GitLab token", isWord, 20, false},
	{"glft-", "GitLab token", isWord, 20, false},
	{"glimt-", "GitLab token", isWord, 25, false},
	{"glagent-", "GitLab token", isWord, 50, false},
	{"gloas-", "GitLab token", isWord, 64, false},
	{"glptt-", "GitLab token", isWord, 20, false},
	{"glsoat-", "GitLab token", isWord, 20, false},
	{"GR1348941", "GitLab token", isWord, 20, false},
	{"_gitlab_session=", "GitLab session", isAlnum, 32, false},
	{"glsa_", "Grafana token", isWord, 32, false},
	{"glc_", "Grafana token", isBase64, 32, false},
	{"eyJrIjoi", "Grafana token", isBase64, 70, false},
	{"AKIA", "AWS access key", isKeyID, 16, false},
	{"ASIA", "AWS access key", isKeyID, 16, false},
	{"ABIA", "AWS access key", isKeyID, 16, false},
	{"ACCA", "AWS access key", isKeyID, 16, false},
	{"A3T", "AWS access key", isKeyID, 17, false},
	{"ABSK", "Amazon Bedrock key", isBase64, 109, false},
	{"bedrock-api-key-", "Amazon Bedrock key", isBase64, 28, false},
	{"AIza", "Google API key", isWord, 35, false},
	{"GOCSPX-", "Google client secret", isWord, 28, false},
	{"ya29.", "Google access token", isDotted, 50, false},
	{"xoxb-", "Slack token", isWord, 21, false},
	{"xoxp-", "Slack token", isWord, 24, false},
	{"xoxa-", "Slack token", isWord, 16, false},
	{"xoxr-", "Slack token", isWord, 16, false},
	{"xoxs-", "Slack token", isWord, 24, false},
	{"xoxo-", "Slack token", isWord, 24, false},
	{"xoxe-", "Slack token", isWord, 24, false},
	{"xoxe.", "Slack token", isWord, 24, false},
	{"xapp-", "Slack token", isWord, 24, false},
	{"hooks.slack.com/services/", "Slack webhook", isBase64, 40, false},
	{"hooks.slack.com/workflows/", "Slack webhook", isBase64, 40, false},
	{"hooks.slack.com/triggers/", "Slack webhook", isBase64, 40, false},
	{"discord.com/api/webhooks/", "Discord webhook", isPath, 70, false},
	{"webhook.office.com/webhookb2/", "Teams webhook", isAddress, 100, false},
	{"api.netlify.com/build_hooks/", "Netlify build hook", isAlnum, 24, false},
	{"api.vercel.com/v1/integrations/deploy/", "Vercel deploy hook", isPath, 24, false},
	{"deploy_hooks/", "Cloudflare deploy hook", isWord, 36, false},
	{"sk-ant-", "Anthropic API key", isWord, 32, false},
	{"sk-proj-", "OpenAI API key", isWord, 32, false},
	{"sk-svcacct-", "OpenAI API key", isWord, 32, false},
	{"sk-admin-", "OpenAI API key", isWord, 32, false},
	{"sk-or-v1-", "OpenRouter API key", isAlnum, 48, false},
	{"sk-", "API key", isAlnum, 32, false},
	{"sk_live_", "Stripe key", isAlnum, 16, false},
	{"rk_live_", "Stripe key", isAlnum, 16, false},
	{"sk_prod_", "Stripe key", isAlnum, 16, false},
	{"rk_prod_", "Stripe key", isAlnum, 16, false},
	{"sk_test_", "Stripe test key", isAlnum, 16, true},
	{"rk_test_", "Stripe test key", isAlnum, 16, true},
	{"whsec_", "webhook secret", isBase64, 32, false},
	{"npm_", "npm token", isAlnum, 36, false},
	{"pypi-Ag", "PyPI token", isWord, 50, false},
	{"rubygems_", "RubyGems key", isAlnum, 48, false},
	{"CLOJARS_", "Clojars token", isAlnum, 60, false},
	{"dckr_pat_", "Docker token", isWord, 27, false},
	{"AKCp", "Artifactory key", isAlnum, 69, false},
	{"cmVmd", "Artifactory token", isAlnum, 59, false},
	{"hf_", "Hugging Face token", isAlnum, 34, false},
	{"api_org_", "Hugging Face token", isAlnum, 34, false},
	{"gsk_", "Groq API key", isAlnum, 48, false},
	{"xai-", "xAI API key", isAlnum, 60, false},
	{"pplx-", "Perplexity API key", isAlnum, 48, false},
	{"dop_v1_", "DigitalOcean token", isAlnum, 64, false},
	{"doo_v1_", "DigitalOcean token", isAlnum, 64, false},
	{"dor_v1_", "DigitalOcean token", isAlnum, 64, false},
	{"nfp_", "Netlify token", isAlnum, 36, false},
	{"HRKU-", "Heroku key", isWord, 36, false},
	{"fo1_", "Fly.io token", isWord, 43, false},
	{"fm1a_", "Fly.io token", isBase64, 100, false},
	{"fm1r_", "Fly.io token", isBase64, 100, false},
	{"fm2_", "Fly.io token", isBase64, 100, false},
	{"tk-us-", "Scalingo token", isWord, 48, false},
	{"LTAI", "Alibaba access key", isAlnum, 20, false},
	{"AQVN", "Yandex API key", isWord, 35, false},
	{"sha256~", "OpenShift token", isWord, 43, false},
	{"pul-", "Pulumi token", isAlnum, 40, false},
	{"ico-", "Infracost token", isAlnum, 32, false},
	{"API-", "Octopus Deploy key", isKeyID, 26, false},
	{"SG.", "SendGrid key", isPadded, 60, false},
	{"xkeysib-", "Brevo key", isWord, 81, false},
	{"shpat_", "Shopify token", isAlnum, 32, false},
	{"shpca_", "Shopify token", isAlnum, 32, false},
	{"shppa_", "Shopify token", isAlnum, 32, false},
	{"shpss_", "Shopify secret", isAlnum, 32, false},
	{"sq0atp-", "Square token", isWord, 22, false},
	{"shippo_live_", "Shippo token", isAlnum, 40, false},
	{"shippo_test_", "Shippo test token", isAlnum, 40, true},
	{"duffel_live_", "Duffel token", isPadded, 43, false},
	{"duffel_test_", "Duffel test token", isPadded, 43, true},
	{"EZAK", "EasyPost key", isAlnum, 54, false},
	{"EZTK", "EasyPost test key", isAlnum, 54, true},
	{"FLWSECK-", "Flutterwave key", isWord, 32, false},
	{"FLWSECK_TEST-", "Flutterwave test key", isWord, 12, true},
	{"hvs.", "Vault token", isWord, 24, false},
	{"hvb.", "Vault token", isWord, 138, false},
	{"dp.pt.", "Doppler token", isAlnum, 43, false},
	{"ops_eyJ", "1Password token", isBase64, 250, false},
	{"lin_api_", "Linear API key", isAlnum, 40, false},
	{"ATATT3", "Atlassian token", isPadded, 180, false},
	{"ntn_", "Notion token", isAlnum, 46, false},
	{"PMAK-", "Postman key", isWord, 59, false},
	{"rdme_", "ReadMe key", isAlnum, 70, false},
	{"fio-u-", "Frame.io token", isPadded, 64, false},
	{"tfp_", "Typeform token", isPadded, 44, false},
	{"p8e-", "Adobe client secret", isAlnum, 32, false},
	{"s-s4t2", "42 client secret", isWord, 67, false},
	{"sm_aat_", "SettleMint token", isAlnum, 16, false},
	{"sm_pat_", "SettleMint token", isAlnum, 16, false},
	{"sm_sat_", "SettleMint token", isAlnum, 16, false},
	{"sbp_", "Supabase token", isAlnum, 40, false},
	{"pscale_tkn_", "PlanetScale token", isPadded, 32, false},
	{"pscale_oauth_", "PlanetScale token", isPadded, 32, false},
	{"pscale_pw_", "PlanetScale password", isPadded, 32, false},
	{"pnu_", "Prefect key", isAlnum, 36, false},
	{"sntrys_", "Sentry token", isBase64, 60, false},
	{"sntryu_", "Sentry token", isAlnum, 64, false},
	{"dt0c01.", "Dynatrace token", isDotted, 89, false},
	{"NRAK-", "New Relic key", isAlnum, 27, false},
	{"NRII-", "New Relic key", isWord, 32, false},
	{"sgp_", "Sourcegraph token", isWord, 40, false},
	{"squ_", "SonarQube token", isAlnum, 40, false},
	{"sqp_", "SonarQube token", isAlnum, 40, false},
	{"sqa_", "SonarQube token", isAlnum, 40, false},
	{"tskey-", "Tailscale key", isWord, 36, false},
	{"dnkey-", "Defined Networking key", isPadded, 79, false},
	{"AGE-SECRET-KEY-1", "age key", isAlnum, 58, false},
}

func isKeyID(c byte) bool { return isUpper(c) || isDigit(c) }

// minSuspect is the shortest body that is redacted, as a token may be cut short.
const minSuspect = 16

// token recognises a token at the start of a word, or after a - or _ in it.
func (s *scanner) token(start, end int) {
	s.botToken(start, end)
	s.irregular(start)
	for i := start; i < end; i++ {
		if i >= s.tokenEnd && (i == start || !isAlnum(s.text[i-1]) || i == start+2 && s.at(start-1) == '%') {
			s.shaped(i)
		}
	}
}

func (s *scanner) shaped(start int) {
	// Every token is one long run without a blank, which rules out most words.
	const shortest = 3 + minSuspect
	if len(s.text)-start < shortest || strings.ContainsAny(s.text[start:start+shortest], " \n\"(,") {
		return
	}
	for i := range shapes {
		shape := &shapes[i]
		if shape.prefix[0] != s.text[start] || !strings.HasPrefix(s.text[start:], shape.prefix) {
			continue
		}
		from := start + len(shape.prefix)
		body := strings.TrimRight(s.text[from:s.span(from, shape.body)], ".")
		if len(body) < min(minSuspect, shape.length) {
			return
		}
		s.tokenEnd = from + len(body)
		if s.eager || shape.fits(body) && !s.inEncodedData(start, s.tokenEnd) {
			inSignedURL := strings.HasSuffix(s.text[:start], "X-Amz-Credential=")
			s.addGraded(shape.kind, start, s.tokenEnd, shape.forTests || inSignedURL)
		}
		return
	}
}

// fits reports whether body could have been issued.
func (sh *shape) fits(body string) bool {
	if sh.body('A') && !sh.body('a') && len(body) != sh.length {
		return false // A token in capitals is told from a word only by its exact length.
	}
	isName := !holds(body, isUpper) && !holds(body, isDigit) && strings.ContainsAny(body, "-_.")
	return len(body) >= sh.length && !isName && !isPlaceholder(body) && (len(sh.prefix) > 4 || randomness(body) > 0)
}

// inEncodedData reports whether a match is part of a longer run of Base64, in
// which any short prefix turns up by chance.
func (s *scanner) inEncodedData(start, end int) bool {
	const reach = 48
	encoded := func(text string) bool {
		return len(text) == reach && !holds(text, func(c byte) bool { return !isBase64(c) }) && randomness(text) > reach
	}
	return encoded(s.text[max(start-reach, 0):start]) || encoded(s.text[end:min(end+reach, len(s.text))])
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
	issued := end-id >= 5 && len(body) >= 34 && len(body) <= 36 && body[0] == 'A' && looksRandom(body, 34) &&
		!isHex(body)
	if issued || s.eager && end-id >= 5 && len(body) >= 30 {
		s.add("Telegram bot token", id, end+1+len(body))
	}
}
