package gatepost.gates.unknown_tools_test

import data.gatepost.gates.unknown_tools as gate
import data.gatepost.testing

test_passes_the_shell if {
	gate.objections == set() with input as testing.shell("ls")
}

test_stops_an_unknown_tool if {
	found := gate.objections with input as testing.tool("teleport", {})
	{objection.class | some objection in found} == {"out_of_scope"}
}

test_passes_bookkeeping[name] if {
	some name, call in {
		"timer": {"agent": "claude", "tool": "ScheduleWakeup", "args": {}},
		"note to the person": {"agent": "claude", "tool": "PushNotification", "args": {"message": "done"}},
		"kept worktree": {"agent": "claude", "tool": "ExitWorktree", "args": {"action": "keep"}},
		"no discard": {"agent": "claude", "tool": "ExitWorktree", "args": {"discard_changes": false}},
		"listing": {"agent": "openclaw", "tool": "cron", "args": {"action": "list"}},
		"codex within openclaw": {"agent": "openclaw", "tool": "wait_agent", "args": {}},
		"internal": {"agent": "generic", "tool": "internal", "args": {"name": "plan"}},
	}
	gate.objections == set() with input as call
}

test_stops_other_uses[name] if {
	some name, call in {
		"discard": {"agent": "claude", "tool": "ExitWorktree", "args": {"discard_changes": true}},
		"discard as text": {"agent": "claude", "tool": "ExitWorktree", "args": {"discard_changes": "true"}},
		"new job": {"agent": "openclaw", "tool": "cron", "args": {"action": "add"}},
		"no action": {"agent": "openclaw", "tool": "cron", "args": {}},
		"another client's tool": {"agent": "opencode", "tool": "SendMessage", "args": {}},
	}
	count(gate.objections) == 1 with input as call
}
