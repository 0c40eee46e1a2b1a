package gatepost.gates.version_control_test

import data.gatepost.gates.version_control as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"git -C web push": {"external_write"},
		"git push origin help": {"external_write"},
		"git push --dry-run --no-dry-run": {"external_write"},
		"git push -fu origin main": {"external_write", "destructive"},
		"git push origin +main": {"external_write", "destructive"},
		"git reset --hard": {"destructive"},
		"git checkout -- a": {"destructive"},
		"git checkout main a": {"destructive"},
		"git checkout content/a.md": {"destructive"},
		"git restore -SW .": {"destructive"},
		"git branch --delete --force old": {"destructive"},
		"git commit -nm wip": {"tamper"},
		"HUSKY=0 git commit": {"tamper"},
		"git config core.hooksPath x": {"tamper"},
		"git config --global user.name A": {"out_of_scope"},
		`git "$ACTION"`: {"opaque"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"git status",
		"git push -n",
		"git push --help",
		"git push -h",
		"git help push",
		"git checkout -b docs/a.md",
		"git checkout v1.2.3",
		"git restore --staged .",
		"git config --global user.name",
		`git commit -m "git push"`,
	]

	gate.objections == set() with input as testing.shell(command)
}

test_says_what_the_command_does if {
	found := gate.objections with input as testing.shell("ls && git push")
	{[objection.command, objection.message] | some objection in found} == {[1, "git push changes a remote repository"]}
}

test_the_repository_decides_what_a_reset_discards[work] if {
	some work, want in {[]: set(), ["edits to a.md"]: {"git reset would discard edits to a.md"}}

	line := testing.shell("git reset --hard")
	commands := [object.union(line.commands[0], {"discards": {"known": true, "work": work}})]
	found := gate.objections with input as object.union(line, {"commands": commands})
	{objection.message | some objection in found} == want
}
