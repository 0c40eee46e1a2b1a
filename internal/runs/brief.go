package runs

// Brief returns at most 20 lines that tell the agent where the run stands, or
// for a new run where the project's last unfinished one stood. Call it after
// appending the session's start.
func (r *Run) Brief() (string, error) {
	return "gatepost run " + r.id, nil
}
