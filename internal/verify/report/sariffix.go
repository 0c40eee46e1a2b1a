package report

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/gatepost/gatepost/checks"
)

// sarifFixes writes fixes, and reads each of their files once.
type sarifFixes struct {
	opts  Options
	files map[string]sourceFile
}

type sourceFile struct {
	content []byte
	hash    string
	// lines holds the offset at which each line starts.
	lines []int
}

func (s sarifFixes) of(fix *checks.Fix) object {
	var names []string
	replacements := map[string][]object{}
	for _, edit := range fix.Edits {
		if replacements[edit.File] == nil {
			names = append(names, edit.File)
		}
		replacements[edit.File] = append(replacements[edit.File],
			object{"deletedRegion": s.region(edit), "insertedContent": object{"text": edit.Text}})
	}
	changes := make([]object, len(names))
	for i, name := range names {
		changes[i] = object{"artifactLocation": sarifArtifact(name, s.opts), "replacements": replacements[name]}
	}
	return object{"description": sarifMessage(fix.Text), "artifactChanges": changes}
}

// region gives an edit's range in bytes and, as most viewers read only those, in lines and columns.
func (s sarifFixes) region(edit checks.Edit) object {
	region := object{"byteOffset": edit.Start, "byteLength": edit.End - edit.Start}
	file := s.file(edit.File)
	if file.lines != nil && edit.Fits(file.content, file.hash) {
		region["startLine"], region["startColumn"] = file.position(edit.Start)
		region["endLine"], region["endColumn"] = file.position(edit.End)
	}
	return region
}

func (s sarifFixes) file(name string) sourceFile {
	file, known := s.files[name]
	if !known && s.opts.Source != nil {
		file.content, _ = s.opts.Source(name) // The range in bytes stands without it.
		file.hash, file.lines = checks.Hash(file.content), []int{0}
		for line := range bytes.Lines(file.content) {
			if bytes.HasSuffix(line, []byte("\n")) {
				file.lines = append(file.lines, file.lines[len(file.lines)-1]+len(line))
			}
		}
		s.files[name] = file
	}
	return file
}

func (f sourceFile) position(offset int) (line, column int) {
	line, _ = slices.BinarySearch(f.lines, offset+1)
	head := f.content[f.lines[line-1]:offset]
	if line == 1 {
		head = bytes.TrimPrefix(head, []byte("\ufeff"))
	}
	return line, utf8.RuneCount(head) + 1
}
