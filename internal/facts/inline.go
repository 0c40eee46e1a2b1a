package facts

func (c *call) interpreter() {
	if c.args.RestRole == "module" {
		c.start(c.args.Rest, c.In)
	}
}

func (c *call) runInline(_, _ string, _ []string) {}

func (c *call) taskRunner() func() { return nil }
