package pack

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
)

// Key is one key of the language of the tools tables, which rego/lib/tools.rego
// interprets. The check of a table, its JSON Schema and its manual page all come
// from these.
type Key struct {
	Name string
	Form Form
	Doc  string
	// Values lists what a [Choice] may be.
	Values []any
}

// Form is the kind of value that a key takes.
type Form int

// The forms.
const (
	Texts Form = iota
	Text
	Pattern
	Count
	Choice
	Cases
)

// RowKeys are the keys of a program's row.
var RowKeys = []Key{
	{"external_write", Texts, "Phrases that change state off this machine.", nil},
	{"destructive", Texts, "Phrases that can lose work or data.", nil},
	{"secret_access", Texts, "Phrases that show credentials.", nil},
	{"out_of_scope", Texts, "Phrases that change this machine outside the project.", nil},
	{"opaque", Texts, "Phrases that run code which cannot be seen first.", nil},
	{"tamper", Texts, "Phrases that change what watches the agent.", nil},
	{"when", Cases, "For each phrase, cases that object if all their conditions hold.", nil},
	{"harmless", Texts, "Phrases that always pass.", nil},
	{"remote", Choice, "`true`: a verb that changes something, in a subcommand that the row does not name, is an " +
		"`external_write`. `strict`: so is a subcommand with no known verb.", []any{true, "strict"}},
	{"groups", Count, "How many leading operands are never the verb.", nil},
	{"dry_run", Texts, "Further tokens that make a dry run.", nil},
	{"endpoint", Text, "The flag that names the server. A loopback address there is no `external_write`.", nil},
	{"passes_flags_on", Choice, "`--help` and `--dry-run` belong to another program, as with `ssh`.", []any{true}},
	{"changes", Texts, "In the `migrations` gate only: phrases that change a database, wherever it is.", nil},
	{"language", Text, "In the `databases` gate only: the language of the client's statements.", nil},
	{"file", Choice, "In the `databases` gate only: the database is a local file.", []any{true}},
	{"hosted", Choice, "In the `databases` gate only: the database is never on this machine.", []any{true}},
	{
		"reads_folders",
		Choice,
		"In the `oversight` gate only: variables such as `HOME` move the program's settings.",
		[]any{true},
	},
}

// CaseKeys are the keys of a case under when.
var CaseKeys = []Key{
	{"class", Choice, "The class of the objection. Every case needs one.",
		[]any{"external_write", "destructive", "secret_access", "out_of_scope", "opaque", "tamper"}},
	{"decision", Choice, "The default is `needs_approval`.", []any{"needs_approval", "deny"}},
	{"does", Text, "Ends the message, which starts with the program and the phrase.", nil},
	{"fix", Text, "Tells the agent what to do instead.", nil},
	{"with", Texts, "One of these tokens is present.", nil},
	{"also", Texts, "One of these tokens is present too.", nil},
	{"unless", Texts, "None of these tokens is present.", nil},
	{"matching", Pattern, "This regular expression matches the arguments, joined by spaces.", nil},
	{"unless_matching", Pattern, "This regular expression does not match them.", nil},
	{"min_operands", Count, "There are at least this many operands.", nil},
	{"max_operands", Count, "There are at most this many operands.", nil},
	{"operand_prefixes", Texts, "An operand starts with one of these.", nil},
	{"reads_terminal", Choice, "Nothing is piped or redirected into the command.", []any{true}},
	{"to_remote", Choice, "The last operand is `host:path` or a URL.", []any{true}},
	{"remote_variable", Text, "This variable names a host that is not this one.", nil},
	{"unless_into", Texts, "None of these flags or variables names a folder in the project or in `/tmp`.", nil},
	{"unless_script", Texts, "The command does not come from a script whose name ends with one of these.", nil},
}

func (k Key) check(value any) error {
	var ok bool
	switch k.Form {
	case Texts:
		items, isList := value.([]any)
		for _, item := range items {
			if _, isText := item.(string); !isText {
				return fmt.Errorf("%v is not text; put it in quotes", item)
			}
		}
		if !isList {
			return errors.New("expected a list, such as [deploy]")
		}
		return nil
	case Pattern:
		_, err := regexp.Compile(fmt.Sprint(value))
		return err
	case Choice:
		if !slices.Contains(k.Values, value) {
			return fmt.Errorf("%v is not one of %v", value, k.Values)
		}
		return nil
	case Text:
		_, ok = value.(string)
	case Count:
		_, ok = value.(json.Number)
	case Cases:
		_, ok = value.(map[string]any)
	}
	if !ok {
		return fmt.Errorf("%v is not %s",
			value, map[Form]string{Text: "text", Count: "a number", Cases: "a map of phrases"}[k.Form])
	}
	return nil
}
