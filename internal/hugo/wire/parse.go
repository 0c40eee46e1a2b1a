package wire

import (
	"encoding/json"

	"github.com/gatepost/gatepost/internal/base/second"
)

// The jobs of gatepost-hugo as a parser.
const (
	// Parse reads configuration files.
	Parse second.Job[[]File, []Parsed] = "parse"
	// Outline lists the blocks of each Terraform file.
	Outline second.Job[[]File, [][]Block] = "outline"
	// Validate applies a JSON Schema.
	Validate second.Job[Validation, Validated] = "validate"
)

// File is a file to parse.
type File struct {
	Name string
	// Format is the name of one of conftest's parsers.
	Format  string
	Content []byte
}

// Parsed is what a [File] holds, or why it cannot be read.
type Parsed struct {
	Value json.RawMessage
	Fault string
	// Line is where the fault is, or 0.
	Line int
}

// Block is a block of a Terraform file: one at the top, or one within a
// terraform block.
type Block struct {
	Type   string
	Labels []string
	Line   int
	// Source is a module call's source, if it is plain text.
	Source string
}

// Validation asks whether documents follow a JSON Schema.
type Validation struct {
	// Schema is the name of the schema to apply, one of Files.
	Schema string
	// Files holds the schemas as JSON, by their names in the project.
	Files     map[string]json.RawMessage
	Documents []json.RawMessage
}

// Validated is the answer to a [Validation].
type Validated struct {
	// Missing names a file that the schema refers to. Ask again with it.
	Missing string
	// Violations has an entry for each document.
	Violations [][]Violation
}

// Violation is one way in which a document breaks a schema.
type Violation struct {
	// Path leads to the value, by keys and by indexes.
	Path []string
	// Keyword is the schema's word that the value breaks, such as maxLength.
	Keyword string
	// Message goes on from the value's name, as in "is missing".
	Message string
}
