// Package actiontest tests what users install: action.yml under act, a release
// archive, and a build from a clone. It has no code of its own.
//
// The tests need Linux, act and goreleaser, and take action.yml from the last
// commit. They refuse to run where they could reach a network:
//
//	go mod download
//	go test -tags action -exec 'unshare --map-root-user --net' -timeout 30m ./internal/ci/actiontest
package actiontest
