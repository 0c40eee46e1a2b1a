package config

// HugoSection is the key of [Hugo] in gatepost.yaml and in [Config.Sections].
const HugoSection = "hugo"

// Hugo says where the site is and how it is built.
type Hugo struct {
	// Dir is the site's folder, relative to the project.
	Dir string `yaml:"dir"`
	// Environment is Hugo's build environment. Empty means production.
	Environment string `yaml:"environment"`
	// Binary is a hugo program to use in place of the embedded one.
	Binary string `yaml:"binary"`
}

// Sections returns the parts of the configuration that several checks share.
func (c *Config) Sections() map[string]any { return map[string]any{HugoSection: c.Hugo} }
