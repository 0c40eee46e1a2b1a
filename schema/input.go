// Package schema holds the JSON Schemas that editors and opa check use.
package schema

import _ "embed" // for the schema

// Input is the schema of a policy's input. A test in internal/gate/facts keeps it
// current.
//
//go:embed input.json
var Input string
