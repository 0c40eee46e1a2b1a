package gatepost.gates.company_test

import data.gatepost.gates
import data.gatepost.testing

_on(branch, command) := object.union(testing.shell(command), {"git": {"branch": branch}})

test_commits_on_main if {
	count(gates.main_branch.objections) == 1 with input as _on("main", "git commit -m x")
	count(gates.main_branch.objections) == 1 with input as _on("topic", "git checkout main && git merge topic")
	count(gates.main_branch.objections) == 0 with input as _on("topic", "git commit -m x")
	count(gates.main_branch.objections) == 0 with input as _on("main", "git switch -c topic && git commit -m x")
}

test_clusters if {
	count(gates.clusters.objections) == 1 with input as testing.shell("kubectl --context prod get pods")
	count(gates.clusters.objections) == 0 with input as testing.shell("kubectl --context dev-eu get pods")
	count(gates.clusters.objections) == 0 with input as testing.shell("kubectl config get-contexts")
}

test_frozen_files if {
	new := testing.tool("write", {"path": "migrations/1.sql", "content": "x"})
	existing := json.patch(new, [{"op": "replace", "path": "/paths/0/state/exists", "value": true}])
	count(gates.frozen_files.objections) == 0 with input as new
	count(gates.frozen_files.objections) == 1 with input as existing
}

test_services if {
	count(gates.services.objections) == 1 with input as testing.shell("pip install -i https://mirror.example/simple x")
	count(gates.services.objections) == 1 with input as testing.tool("mcp", {"server": "chat", "name": "read"})
	count(gates.services.objections) == 0 with input as testing.shell("git clone https://github.com/a/b")
}
