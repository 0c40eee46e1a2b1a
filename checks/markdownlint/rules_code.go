package markdownlint

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/gatepost/gatepost/checks/page"
)

func codeRules() []*rule {
	return []*rule{
		{id: "MD014", names: "commands-show-output", tags: "code", run: dollarSigns,
			help: "remove the $, so that the command can be copied"},
		{id: "MD038", names: "no-space-in-code", tags: "whitespace code", run: spaceInCode,
			help: "move the space outside the backticks"},
		{id: "MD040", names: "fenced-code-language", tags: "code language", run: fenceLanguage,
			help: "name a language after the opening fence; text is the one for plain text"},
		{id: "MD046", names: "code-block-style", tags: "code", run: codeBlockStyle,
			help: "write all code blocks in one style, or reduce the indentation if this is no code"},
		{id: "MD048", names: "code-fence-style", tags: "code", run: fenceStyle,
			help: "use the same character for all fences"},
	}
}

// info returns the words after a code block's opening fence.
func (d *document) info(code ast.Node) []string {
	if fence, ok := code.(*ast.FencedCodeBlock); ok && fence.Info != nil {
		return strings.Fields(string(fence.Info.Value(d.Masked)))
	}
	return nil
}

func (d *document) language(code ast.Node) string {
	if info := d.info(code); len(info) > 0 {
		return info[0]
	}
	return ""
}

func dollarSigns(l *linter) {
	for _, code := range l.nodes[kindCode] {
		var prompts []int
		for _, line := range code.Lines().Sliced(0, code.Lines().Len()) {
			text := bytes.TrimSpace(l.Masked[line.Start:line.Stop])
			if bytes.HasPrefix(text, []byte("$ ")) {
				prompts = append(prompts, line.Start)
			} else if len(text) > 0 {
				prompts = nil
				break
			}
		}
		for _, offset := range prompts {
			prompt := offset + indent(l.rest(offset))
			l.mendf(offset, replace(prompt, prompt+len("$ "), ""),
				"the command %q has a prompt, but the block shows no output", l.lineText(l.LineAt(offset)))
		}
	}
}

func spaceInCode(l *linter) {
	for _, node := range l.nodes[ast.KindCodeSpan] {
		span := l.Extent(node)
		code := bytes.Trim(bytes.TrimRight(l.masked(span), "\r\n"), "`")
		text := bytes.TrimSpace(code)
		if len(text) == 0 {
			continue
		}
		// One space on both sides is padding, and so is one beside a backtick.
		start := span.Start
		if rest := bytes.TrimLeft(code, "\r\n"); len(rest) < len(code) && node.Parent().Parent() == l.Root {
			start, code = l.Line(l.LineAt(start)+1).Start, rest
		}
		before, after := indent(code), trailing(code)
		if bytes.HasSuffix(code[:len(code)-after], []byte("\n")) {
			after = 0
		}
		padded := before > 0 && after > 0
		if padded || text[0] == '`' {
			before--
		}
		if padded || text[len(text)-1] == '`' {
			after--
		}
		if before > 0 {
			l.reportf(start, "the code %q starts with a space", l.excerpt(span))
		}
		if after > 0 {
			l.reportf(span.End-1, "the code %q ends with a space", l.excerpt(span))
		}
	}
}

func fenceLanguage(l *linter) {
	allowed := l.params.list("allowed_languages")
	for _, fence := range l.nodes[ast.KindFencedCodeBlock] {
		switch info, start := l.info(fence), l.Start(fence); {
		case len(info) == 0:
			l.reportf(start, "the code block that starts with %q names no language", l.lineText(l.startLine(fence)+1))
		case len(allowed) > 0 && !slices.Contains(allowed, info[0]):
			l.reportf(start, "the language %.40q is not one of %s", info[0], strings.Join(allowed, ", "))
		case len(info) > 1 && l.params.flag("language_only", false):
			l.reportf(start, "the fence %q holds more than a language", l.lineText(l.startLine(fence)))
		}
	}
}

func codeBlockStyle(l *linter) {
	style := l.style()
	for _, code := range l.nodes[kindCode] {
		found, start := "fenced", l.Start(code)
		if code.Kind() == ast.KindCodeBlock {
			found = "indented"
		}
		if !l.isOpaque(start) && style.differs(found) {
			l.reportf(start, "the code block %q is %s, not %s",
				l.excerpt(page.Span{Start: start, End: start + len(l.rest(start))}), found, style.want)
		}
	}
}

func fenceStyle(l *linter) {
	style := l.style()
	for _, fence := range l.nodes[ast.KindFencedCodeBlock] {
		found := "backtick"
		if bytes.HasPrefix(l.rest(l.Start(fence)), []byte("~")) {
			found = "tilde"
		}
		if style.differs(found) {
			l.reportf(l.Start(fence), "the fence %q is of the %s style, not %s", l.lineText(l.startLine(fence)), found,
				style.want)
		}
	}
}
