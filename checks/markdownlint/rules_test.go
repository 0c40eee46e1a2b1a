package markdownlint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
)

var ruleTests = []struct {
	id, params, source string
	lines              []int
}{
	{"MD001", "", "# a\n\n### b\n\n## c\n", []int{3}},
	{"MD001", "", "---\ntitle: a\n---\n### b\n", []int{4}},
	{"MD003", "", "# a\n\nb\n-\n\n## c ##\n", []int{3, 6}},
	{"MD003", "{style: setext_with_atx}", "a\n=\n\n## b\n\n### c\n", []int{4}},
	{"MD004", "", "* a\n  - b\n* c\n", []int{2}},
	{"MD004", "{style: sublist}", "* a\n  + b\n* c\n  * d\n", []int{4}},
	{"MD005", "", "* a\n * b\n\nc\n\n 9. a\n10. b\n", []int{2}},
	{"MD007", "", "* a\n    * b\n\n> * c\n>   * d\n\n1. e\n   * f\n", []int{2}},
	{"MD007", "{indent: 4, start_indented: true, start_indent: 2}", "a\n\n  * a\n      * b\n* c\n", []int{5}},
	{"MD009", "", "a \nb  \nc   \n\n```\nd \n```\n", []int{1, 3}},
	{"MD009", "{strict: true, code_blocks: true}", "a  \nb  \n\n```\nd \n```\n", []int{2, 5}},
	{"MD009", "{list_item_empty_lines: true}", "1. a\n   \n   b\n", nil},
	{"MD010", "", "a\tb\n\n```\n\tc\n```\n", []int{1, 4}},
	{"MD010", "{code_blocks: false}", "`a\tb`\n\n```\n\tc\n```\n", nil},
	{"MD010", "{ignore_code_languages: [Go]}", "```go\n\ta\n```\n\n```sh\n\tb\n```\n", []int{6}},
	{"MD011", "", "(a)[b]\n\n`(a)[b]` (a)[^1] (a)[b](c)\n", []int{1}},
	{"MD012", "", "---\na: 1\n---\n\n\na\n\n\nb\n\n```\n\n\n```\n", []int{8}},
	{"MD012", "{maximum: 2}", "a\n\n\nb\n", nil},
	{"MD013", "{line_length: 9}", "aaaa bbbb c\n\naaaa bbbbbbbb\n\n[aaaa bbbb c](d)\n\néééé éééé\n", []int{1}},
	{"MD013", "{line_length: 9, stern: true}", "aaaa bbbbbbbb\n\naaaaaaaaaaaaaa\n", []int{1}},
	{"MD013", "{line_length: 9, strict: true}", "aaaaaaaaaaaaaa\n", []int{1}},
	{"MD013", "{line_length: 9, tables: false, code_blocks: false, heading_line_length: 20}",
		"# aaaa bbbb c\n\naaaa bbbb | c\n-|-\n\n    aaaa bbbb c\n", nil},
	{"MD014", "", "```\n$ a\n```\n\n```\n$ a\nout\n```\n", []int{2}},
	{"MD018", "", "#a\n\n#1 b\n\n```\n#c\n```\n", []int{1, 3}},
	{"MD019", "", "#  a\n\n# b\n", []int{1}},
	{"MD020", "", "#a#\n\n# C#\n\n# b #\n", []int{1, 3}},
	{"MD021", "", "# a  #\n\n# b #\n", []int{1}},
	{"MD022", "", "# a\nb\n## c\n\nd\n-\ne\n", []int{1, 3, 5}},
	{"MD022", "{lines_above: [1, 2], lines_below: -1}", "a\n\n# b\n\n## c\nd\n", []int{5}},
	{"MD023", "", " # a\n\n> # b\n\n* c\n\n  # d\n\n   # e\n", []int{1, 9}},
	{"MD024", "", "# a\n## b\n# c\n## b\n", []int{4}},
	{"MD024", "{siblings_only: true}", "# a\n## b\n# c\n## b\n## b\n", []int{5}},
	{"MD025", "", "<!-- c -->\n# a\n# b\n", []int{3}},
	{"MD025", "{front_matter_title: ''}", "---\ntitle: a\n---\n# a\n", nil},
	{"MD026", "", "# a:\n# b?\n# c &copy;\n# d :smile:\n", []int{1}},
	{"MD027", "", ">  a\n> b\n>\n>     code\n", []int{1}},
	{"MD028", "", "> a\n\n> b\n>\n> c\n", []int{2}},
	{"MD029", "", "1. a\n3. b\n\nc\n\n1. a\n1. b\n\nd\n\n0. a\n1. b\n", []int{2}},
	{"MD029", "{style: one}", "1. a\n2. b\n", []int{2}},
	{"MD030", "", "*  a\n* b\n", []int{1}},
	{"MD030", "{ol_multi: 2}", "1.  a\n    b\n2. c\n", []int{3}},
	{"MD031", "", "a\n```\nb\n```\nc\n", []int{2, 4}},
	{"MD031", "{list_items: false}", "* a\n  ```\n  b\n  ```\n* c\n", nil},
	{"MD032", "", "a\n* b\n  * c\n# d\n", []int{2, 3}},
	{"MD033", "{allowed_elements: [BR]}", "a <br> <b>c</b> `<i>`\n\n<div>\n<!-- <p> -->\n", []int{1, 3}},
	{"MD033", "{table_allowed_elements: [br]}", "a|<br>\n-|-\n\nb<br>\n", []int{4}},
	{"MD034", "", "https://a.test\n<https://a.test> [https://a.test](b) <a href=c>https://a.test</a>\nme@a.test\n",
		[]int{1, 3}},
	{"MD035", "", "a\n\n***\n\n* * *\n", []int{5}},
	{"MD036", "", "**a**\n\n**b.**\n\n*c* d\n", []int{1}},
	{"MD037", "", "a ** b ** c\n\nd *e * f\n\n\\* g \\* snake_case a_b\n", []int{1, 3}},
	{"MD037", "", "**a\u00a0:\u00a0** b\n", []int{1}},
	{"MD038", "", "`a `\n` b `\n`` `c` ``\n` d`\n", []int{1, 4}},
	{"MD039", "", "[ a](b)\n[a](b)\n", []int{1}},
	{"MD040", "{allowed_languages: [go], language_only: true}", "```\n```\n```sh\n```\n```go a\n```\n```go\n```\n",
		[]int{1, 3, 5}},
	{"MD041", "", "<!-- c -->\n\n## a\n", []int{3}},
	{"MD041", "", "<h1>a</h1>\n", nil},
	{"MD041", "{allow_preamble: true, level: 2}", "a\n\n## b\n", nil},
	{"MD042", "", "[a]()\n[a](#)\n[a](#b)\n", []int{1, 2}},
	{"MD043", "{headings: ['# A', '*', '## C', '?']}", "# a\n## b\n## c\n## d\n## e\n", []int{5}},
	{"MD043", "{headings: ['+', '## C']}", "# a\n## b\n", []int{3}},
	{"MD044", "{names: [GitHub, github.com], code_blocks: false}",
		"Github\nGitHub github.com githubs `github` https://github.io\n", []int{1}},
	{"MD045", "", "![](a)\n![b](a) <img alt=''> <img aria-hidden=true>\n<img src=a>\n", []int{1, 3}},
	{"MD046", "", "```\na\n```\n\n    b\n", []int{5}},
	{"MD047", "", "a\nb", []int{2}},
	{"MD048", "{style: tilde}", "```\n```\n~~~\n~~~\n", []int{1}},
	{"MD049", "", "_a_\n*b*\nc*d*e\n", []int{2}},
	{"MD050", "{style: asterisk}", "__a__\n**b**\n", []int{1}},
	{"MD051", "", "# A b {#c}\n\n[a](#a-b-c) [a](#c) [a](#top) [a](#L1)\n[a](#A-b-c)\n[a](#d)\n", []int{4, 5}},
	{"MD051", "{ignore_case: true, ignored_pattern: ^fig}", "# a\n\n[a](#A) [a](#fig-1)\n", nil},
	{"MD052", "", "[a][b]\n[c][]\n[d] [a][e] [x][] `[a][b]`\n\n[e]: f\n", []int{1, 2}},
	{"MD052", "{shortcut_syntax: true}", "[d]\n", []int{1}},
	{"MD053", "", "[a][^1]\n\n[a]: b\n[a]: c\n[d]: e\n[//]: #\n\n[^1]: f\n[^2]: g\n", []int{4, 5, 9}},
	{"MD054", "{shortcut: false, url_inline: false}", "[a]\n[a][]\n[https://a.test](https://a.test)\n\n[a]: b\n",
		[]int{1, 3}},
	{"MD055", "", "|a|b|\n|-|-|\n|c|d\n", []int{3}},
	{"MD056", "", "|a|b|\n|-|-|\n|c|\n|c|d\\|e|\n|c|d|e|\n", []int{3, 5}},
	{"MD058", "", "a\n|a|b|\n|-|-|\n> c\n", []int{2, 3}},
	{"MD060", "",
		"| a | b |\n| - | - |\n| cc | d |\n\n| 茶 | b |\n|----|---|\n| cc | d |\n\n| a | b |\n|---|---|\n| cc | d |\n",
		[]int{11, 11}},
	{"MD060", "{style: tight, aligned_delimiter: true}", "|aa|b|\n|--|-|\n|c| d|\n", []int{3}},
	{"MD059", "", "[Click here!](a)\n[`link`](a) [the manual](a)\n", []int{1}},
}

func TestRules(t *testing.T) {
	saved := map[string]func(string) string{
		"LF":           func(text string) string { return text },
		"BOM and CRLF": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
	}
	var tested ruleSet
	for _, test := range ruleTests {
		tested |= named(test.id)
		for form, save := range saved {
			var lines []int
			for _, finding := range lintText(t,
				fmt.Sprintf("default: false\n%s: %s", test.id, cmp.Or(test.params, "true")), save(test.source)) {
				lines = append(lines, finding.Line)
			}
			if slices.Sort(lines); !slices.Equal(lines, test.lines) {
				t.Errorf("%s %s on %q with %s: lines %v, want %v", test.id, test.params, test.source, form, lines,
					test.lines)
			}
		}
	}
	for _, r := range rules() {
		if !tested.has(r.index) {
			t.Errorf("%s has no test", r.id)
		}
	}
}
