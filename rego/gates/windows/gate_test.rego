package gatepost.gates.windows_test

import data.gatepost.gates.windows as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		`reg ADD 'HKCU\Software\App' //f`: {["out_of_scope", "needs_approval"]},
		`reg delete 'HKCU\Software\App' /f`: {["destructive", "needs_approval"]},
		`reg delete 'HKLM\SOFTWARE' /f`: {["destructive", "needs_approval"], ["destructive", "deny"]},
		"pwsh -c Stop-Service Spooler": {["destructive", "needs_approval"]},
		"pwsh -c New-LocalUser tester": {["out_of_scope", "needs_approval"]},
		"pwsh -c Publish-Module -Name Site": {["external_write", "needs_approval"]},
		"pwsh -c Format-Volume -DriveLetter D": {["destructive", "deny"]},
	}

	found := gate.objections with input as testing.shell(command)
	{[objection.class, objection.decision] | some objection in found} == want
}

test_passes[command] if {
	some command in [
		`reg query 'HKCU\Software\App'`,
		"pwsh -c Stop-Service Spooler -WhatIf",
		"pwsh -c Get-LocalUser",
		"remove-bom notes.txt",
		"wsl --list --verbose",
	]

	gate.objections == set() with input as testing.shell(command)
}

test_judges_a_cmdlet_by_the_machine_that_it_changes[command] if {
	some command, want in {
		"pwsh -c Set-Printer -Name A -ComputerName web1": {"external_write"},
		"pwsh -c Set-Printer -Name A -ComputerName localhost": {"out_of_scope"},
		"pwsh -c Set-Mailbox tester": {"external_write"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}
