package schedule

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"
)

var errNoHeader = errors.New("no header row found; name one column date, and another file, slug, url or title")

// csvRows reads a table with whichever separator reveals a header.
func csvRows(content []byte) ([]row, error) {
	if !utf8.Valid(content) {
		valid := bytes.ToValidUTF8(content, []byte{0})
		line := 1 + bytes.Count(valid[:bytes.IndexByte(valid, 0)], []byte("\n"))
		return nil, fmt.Errorf(`line %d is not UTF-8; save the sheet as "CSV UTF-8"`, line)
	}
	content = bytes.ReplaceAll(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	for _, separator := range ",;\t|" {
		if rows, err := tableRows(content, separator); !errors.Is(err, errNoHeader) {
			return rows, err
		}
	}
	return nil, errNoHeader
}

// tableRows skips what stands above the header, such as a title.
func tableRows(content []byte, separator rune) ([]row, error) {
	reader := csv.NewReader(bytes.NewReader(content))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t'
	var roles []role
	var rows []row
	for {
		cells, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF) && roles == nil:
			return nil, errNoHeader
		case errors.Is(err, io.EOF):
			return rows, nil
		case err != nil:
			return nil, err
		case roles == nil:
			roles = headerRoles(cells)
		default:
			line, _ := reader.FieldPos(0)
			rows = append(rows, newRow(line, roles, cells))
		}
	}
}

// headerRoles returns nil unless the cells name both a page and a date.
func headerRoles(cells []string) []role {
	roles := make([]role, len(cells))
	for i, cell := range cells {
		roles[i] = roleOf(cell)
	}
	if slices.Max(roles) < vagueDateRole ||
		!slices.ContainsFunc(roles, func(r role) bool { return unused < r && r < clockRole }) {
		return nil
	}
	return roles
}
