package schedule

import (
	"strings"
	"unicode"
)

// role is what a calendar's column, or a key of a YAML entry, holds. Of the
// roles for a date, the highest wins.
type role int

const (
	unused role = iota
	pageRole
	titleRole
	pageOrTitleRole
	clockRole
	vagueDateRole
	dateRole
	publishDateRole
)

// roleOf reads a heading, ignoring case, punctuation and a remark in brackets.
func roleOf(heading string) role {
	heading, _, _ = strings.Cut(strings.ToLower(heading), "(")
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, heading)
	switch name {
	case "file", "filename", "filepath", "path", "contentpath", "contentfile", "source", "artifact",
		"slug", "urlslug", "postslug", "url", "permalink", "link", "pagepath", "pageurl":
		return pageRole
	case "page", "post", "article", "name":
		return pageOrTitleRole
	case "title", "posttitle", "pagetitle", "articletitle", "headline", "topic":
		return titleRole
	case "time", "publishtime", "scheduledtime":
		return clockRole
	case "day", "when", "due", "duedate", "deadline", "publish", "published", "scheduled", "schedule", "planned",
		"release":
		return vagueDateRole
	case "date", "datetime", "datum":
		return dateRole
	case "publishdate", "publishingdate", "publisheddate", "publicationdate", "pubdate", "publishon", "publishat",
		"publishedon",
		"publishedat", "postdate", "releasedate", "golive", "golivedate", "scheduleddate", "scheduledate",
		"scheduledfor", "planneddate":
		return publishDateRole
	}
	return unused
}

// newRow makes a row of cells and their roles.
func newRow(line int, roles []role, cells []string) row {
	r, best := row{line: line}, clockRole
	for i, role := range roles {
		cell := ""
		if i < len(cells) {
			cell = strings.TrimSpace(cells[i])
		}
		switch {
		case role > best:
			r.date, best = cell, role
		case cell == "":
		case role == pageRole, role == pageOrTitleRole:
			r.pages = append(r.pages, cell)
			if role == pageOrTitleRole {
				r.titles = append(r.titles, cell)
			}
		case role == titleRole:
			r.titles = append(r.titles, cell)
		case role == clockRole:
			r.clock = cell
		}
	}
	return r
}
