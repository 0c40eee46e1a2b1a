package output

import (
	"bytes"
	"path"
	"regexp"
	"strings"
)

// IsStyle reports whether an address is served as a style sheet.
func IsStyle(address string) bool { return strings.EqualFold(path.Ext(address), ".css") }

// styleURL matches a comment or a string, which hide what is in them, or a URL.
var styleURL = regexp.MustCompile(`(?is)/\*.*?\*/|(?:\burl\(|@import)\s*(?:"([^"]*)"|'([^']*)')|` +
	`\burl\(\s*([^\s"')]*)\s*\)|"[^"\n]*"|'[^'\n]*'`)

// styleLinks returns the URLs in CSS that a browser of today may request.
func styleLinks(css []byte) (urls []string) {
	if !bytes.Contains(css, []byte("url(")) && !bytes.Contains(css, []byte("@import")) {
		return nil
	}
	for _, match := range styleURL.FindAllSubmatch(css, -1) {
		url := string(bytes.Join(match[1:], nil))
		file, fragment, _ := strings.Cut(url, "#")
		file, _, _ = strings.Cut(file, "?")
		isOldFont := strings.HasSuffix(file, ".eot") || strings.HasSuffix(file, ".svg") && fragment != ""
		if file != "" && !isOldFont && !strings.HasPrefix(url, "data:") && !strings.Contains(url, `\`) {
			urls = append(urls, url)
		}
	}
	return urls
}
