package text

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// UTF8 returns a file's text without its byte order mark, which it heeds:
// PowerShell's > writes UTF-16.
func UTF8(content []byte) []byte {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return decoded
}
