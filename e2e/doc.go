// Package e2e proves gatepost in the real clients. Its tests carry the build tag
// e2e and need Linux, Node 26, pwsh, script and the clients that testdata/clients pins:
//
//	npm ci --prefix e2e/testdata/clients
//	go test -tags e2e -timeout 60m ./e2e
//
// Each client gets a scratch home folder and dummy keys, and talks to a scripted
// model in a network namespace that has only loopback.
package e2e
