package exceptions

import (
	"go.yaml.in/yaml/v3"

	"github.com/gatepost/gatepost/internal/config"
)

// Inline returns an exception as YAML on one line.
func Inline(exception config.Exception) string { return encode(exception, yaml.FlowStyle) }
