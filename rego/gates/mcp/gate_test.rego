package gatepost.gates.mcp_test

import data.gatepost.gates.mcp as gate
import data.gatepost.testing

test_passes_the_shell if {
	gate.objections == set() with input as testing.shell("ls")
}

test_judges_by_name[name] if {
	some name, want in {
		"list_deployments": set(),
		"getIssueComments": set(),
		"resolve-library-id": set(),
		"list_secrets": set(),
		"dns_record_update": {"external_write"},
		"post_status": {"external_write"},
		"request_review": {"external_write"},
		"get_or_create_label": {"external_write"},
		"browser_click": {"external_write"},
		"get_secret_value": {"secret_access"},
		"frobnicate": {"out_of_scope"},
	}

	_classes(name, {}) == want
}

test_judges_by_statement[sql] if {
	some sql, want in {
		"select 1": set(),
		"update a set b = 1": {"external_write"},
		"drop table a": {"external_write", "destructive"},
	}

	_classes("execute_sql", {"sql": sql}) == want
}

test_leaves_local_files_to_other_gates if {
	call := testing.tool("mcp", {"server": "filesystem", "name": "write_file", "input": {"path": "a.md"}})
	gate.objections == set() with input as call
}

test_judges_by_method if _classes("fetch", {"method": "post"}) == {"external_write"}

_classes(name, arguments) := {objection.class | some objection in found} if {
	call := testing.tool("mcp", {"server": "demo", "name": name, "input": arguments})

	# regal ignore:with-outside-test-context
	found := gate.objections with input as call
}

test_lets_a_browser_act_only_on_a_loopback_page[local] if {
	some local, want in {true: set(), false: {"external_write"}}

	call := testing.tool("mcp", {"server": "playwright", "name": "browser_click", "input": {}})
	found := gate.objections with input as object.union(call, {"run": {"page_is_local": local}})
	{objection.class | some objection in found} == want
}

test_lets_a_browser_look_at_any_page[action] if {
	some action, stops in {"screenshot": false, "left_click": true}

	call := testing.tool("mcp", {"server": "claude-in-chrome", "name": "computer", "input": {"action": action}})
	found := gate.objections with input as call
	found != set() == stops
}

test_passes_housekeeping_in_a_browser if _classes("browser_resize", {}) == set()
