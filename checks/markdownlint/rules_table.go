package markdownlint

import (
	"fmt"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
)

func tableRules() []*rule {
	return []*rule{
		{id: "MD055", names: "table-pipe-style", tags: "table", run: pipeStyle,
			help: "start and end all rows in the same way"},
		{id: "MD056", names: "table-column-count", tags: "table", harm: checks.Error, run: columnCount,
			help: `give each row as many cells as the header, and write \| for a bar in a cell, also in code`},
		{id: "MD060", names: "table-column-style", tags: "table", run: columnStyle,
			help: "line all pipes up, or give each cell the same padding: one space or none"},
	}
}

func pipeStyle(l *linter) {
	style := l.style()
	perTable := style.want == "per_table"
	for table := range each[*page.Table](l.document, page.KindTable) {
		if perTable {
			style.want = "consistent"
		}
		for _, row := range table.Rows {
			if found := pipesOf(row); style.differs(found) {
				l.reportf(row.Start, "the row %q has the pipe style %s, not %s", l.excerpt(row.Span), found, style.want)
			}
		}
	}
}

func pipesOf(row page.Row) string {
	switch {
	case row.LeadingPipe && row.TrailingPipe:
		return "leading_and_trailing"
	case row.LeadingPipe:
		return "leading_only"
	case row.TrailingPipe:
		return "trailing_only"
	}
	return "no_leading_or_trailing"
}

func columnCount(l *linter) {
	for table := range each[*page.Table](l.document, page.KindTable) {
		columns := len(table.Rows[1].Cells)
		for _, row := range table.Rows {
			l.judgeRow(row, columns)
		}
	}
}

func (l *linter) judgeRow(row page.Row, columns int) {
	switch cells := len(row.Cells); {
	case cells > columns:
		lost := slices.IndexFunc(row.Cells[columns:], func(cell page.Span) bool { return cell.End > cell.Start })
		if lost >= 0 || !l.harmOnly {
			l.reportf(row.Cells[columns].Start, "the row has %d cells and the table %d columns, so %q is dropped",
				cells, columns, l.excerpt(page.Span{Start: row.Cells[columns+max(lost, 0)].Start, End: row.End}))
		}
	case cells == columns:
	case cells == 1 && !row.LeadingPipe && !row.TrailingPipe:
		finding := checks.Finding{
			Message: fmt.Sprintf("%q follows a table directly, so it becomes a row of it", l.excerpt(row.Span)),
			Help:    "put an empty line after the table",
		}
		l.report(row.Start, finding)
	case !l.harmOnly:
		l.reportf(row.Start, "the row %q has %d cells, and the table %d columns", l.excerpt(row.Span), cells, columns)
	}
}
