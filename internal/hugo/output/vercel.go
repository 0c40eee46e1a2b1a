package output

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// vercelParameter matches :name, (expression) or both, with the slash before and the repetition after.
var vercelParameter = regexp.MustCompile(`(/?)(?::(\w+))?(\((?:[^()]|\([^()]*\))*\))?([*+?]?)`)

// vercelRule translates a source in Vercel's notation into a regular expression.
func vercelRule(source, destination string) redirect {
	source = strings.TrimSuffix(Decode(source), "/")
	pattern, end := "^", 0
	for _, at := range vercelParameter.FindAllStringSubmatchIndex(source, -1) {
		part := func(n int) string { return source[max(0, at[2*n]):max(0, at[2*n+1])] }
		slash, name, expression, repetition := part(1), part(2), part(3), part(4)
		if name == "" && expression == "" {
			continue
		}
		if _, err := regexp.Compile(expression); err != nil {
			expression = ".*" // Go's expressions cannot look ahead.
		}
		expression = cmp.Or(strings.TrimSuffix(strings.TrimPrefix(expression, "("), ")"), "[^/]+")
		if repetition == "*" || repetition == "+" {
			expression = fmt.Sprintf("(?:%s)(?:/(?:%[1]s))*", expression)
		}
		if name != "" {
			expression = "?P<" + name + ">" + expression
			destination = regexp.MustCompile(":"+name+`\b[*+?]?`).ReplaceAllLiteralString(destination, "${"+name+"}")
		}
		pattern += regexp.QuoteMeta(source[end:at[0]]) + "(?:" + slash + "(" + expression + "))"
		if end = at[1]; repetition == "*" || repetition == "?" {
			pattern += "?"
		}
	}
	compiled, _ := regexp.Compile(pattern + regexp.QuoteMeta(source[end:]) + "/?$") // Without it, From is matched.
	return redirect{From: source, To: destination, pattern: compiled}
}
