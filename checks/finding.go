package checks

// Severity says whether a finding fails its check.
type Severity string

// Only errors fail a check.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one fault in one place.
type Finding struct {
	// Check is filled in by the Pass.
	Check string `json:"check"`
	// Severity defaults to Error.
	Severity Severity `json:"severity"`
	// File is relative to the project, with forward slashes.
	File string `json:"file"`
	// Line and Column count from 1, columns in characters. Zero is unknown.
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`
	// Rule names a rule within the check, such as "MD011".
	Rule string `json:"rule,omitempty"`
	// Message quotes the bad value and says why it matters.
	Message string `json:"message"`
	// Help says what to do.
	Help string `json:"help,omitempty"`
	// Key identifies the fault within its file across edits, such as a link's
	// URL. The runner compares keys to tell old faults from new ones. Empty
	// means Message.
	Key string `json:"key,omitempty"`
	// New says that the check knows the change to have introduced the fault,
	// so that no baseline is needed to tell.
	New bool `json:"new,omitempty"`
	// Unread says that the fault kept the check from judging the file, which is
	// then not verified even if the fault is older.
	Unread bool `json:"-"`
	// Quotes is set by the runner if Message repeats a line of the file. Such a message is neither stored nor sent.
	Quotes bool `json:"-"`
	// Fix, if set, mends the fault.
	Fix *Fix `json:"fix,omitempty"`
}

// Note is a fact about a file that its author may want to know. It changes no result.
type Note struct {
	File string `json:"file"`
	Text string `json:"text"`
}
