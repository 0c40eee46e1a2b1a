// Package rego embeds the built-in policy pack. After changing any Rego or data
// in this folder, run go generate ./rego.
package rego

import "embed"

//go:generate go run ../internal/gate/pack/generate

// FS holds the pack's source as it is laid out on disk, without its tests.
//
//go:embed main.rego gates/*/gate.rego gates/*/data.yaml lib/*.rego lib/*/data.yaml exceptions/data.yaml
//go:embed testing/testing.rego
var FS embed.FS

// Compiled holds the pack as OPA's compiler leaves it.
//
//go:embed pack.bin
var Compiled string
