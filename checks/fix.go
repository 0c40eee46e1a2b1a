package checks

import (
	"github.com/gatepost/gatepost/internal/base/checksum"
)

// Fix mends one finding. A check offers one only if it is certain to be right.
// The runner applies all of its edits or none; a check never writes to the project.
type Fix struct {
	// Text says what the fix does, such as "add the alias /old/".
	Text  string `json:"text"`
	Edits []Edit `json:"edits"`
}

// Edit replaces a range of bytes in an existing file.
type Edit struct {
	File string `json:"file"`
	// Hash is the [Hash] of the content that the range refers to. The edit is
	// not applied to any other.
	Hash string `json:"hash"`
	// Start and End count bytes from 0 in the file as it is on disk, with its
	// byte order mark and carriage returns. End is excluded.
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// Fits reports whether the edit was made for the content, which has this hash.
func (e Edit) Fits(content []byte, hash string) bool {
	return hash != "" && e.Hash == hash && 0 <= e.Start && e.Start <= e.End && e.End <= len(content)
}

// Hash returns the hexadecimal SHA-256 of a file's content.
func Hash(content []byte) string { return checksum.Of(content) }

type hashKey string

// Edit returns an edit of a file as [Tree.ReadFile] gives it.
func (t *Tree) Edit(name string, start, end int, text string) Edit {
	// An unreadable file has no hash, so the edit is never applied.
	hash, _ := Shared(t, hashKey(name), func() (string, error) {
		content, err := t.ReadFile(name)
		if err != nil {
			return "", err
		}
		return Hash(content), nil
	})
	return Edit{File: name, Hash: hash, Start: start, End: end, Text: text}
}
