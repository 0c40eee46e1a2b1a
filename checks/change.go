package checks

// Change is the difference between a baseline and the files on disk. The
// baseline is the tree on disk with these changes undone.
type Change struct {
	Files []ChangedFile
	// Before returns the content that a file of the change had in the
	// baseline, under the name it had there.
	Before func(name string) ([]byte, error)
}

// ChangedFile is one file of a [Change].
type ChangedFile struct {
	// Path is relative to the project, with forward slashes.
	Path string
	Kind ChangeKind
	// From is the baseline's name of a Renamed file.
	From string
}

// ChangeKind says what happened to a file.
type ChangeKind string

// What can happen to a file.
const (
	Added    ChangeKind = "added"
	Modified ChangeKind = "modified"
	Deleted  ChangeKind = "deleted"
	Renamed  ChangeKind = "renamed"
)
