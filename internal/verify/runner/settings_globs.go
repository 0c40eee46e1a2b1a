package runner

// SettingsGlobs returns the globs of the files for which [Rules.Settings] holds.
func (r Rules) SettingsGlobs() []string { return r.settings().Artifact }
