# What these targets build or install stays inside the clone, where git ignores it.

export CGO_ENABLED := 0
export GOFLAGS += -trimpath
TOOLS := $(CURDIR)/.tools
export PATH := $(CURDIR)/bin:$(TOOLS)/bin:$(PATH):$(TOOLS)/test/bin

LINTERS := \
	github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2 \
	github.com/open-policy-agent/opa@v1.20.2 \
	github.com/open-policy-agent/regal@v0.39.0 \
	github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
# The tests compare the embedded Hugo with a program of the same version.
HUGO := $(shell go list -m -f '{{.Path}}@{{.Version}}' github.com/gohugoio/hugo)
# The tests of internal/base/secret read this module's rules.
GITLEAKS := github.com/zricethezav/gitleaks/v8@v8.30.1
# These come from conda-forge and npm.
TEST_PROGRAMS := opentofu=1.11 shellcheck nodejs=26 powershell conftest=0.68
ACTION_PROGRAMS := act=0.2.87 goreleaser=2.11
PEER_PROGRAMS := hugo=0.162 lychee=0.23 opa=1.17 nodejs=26 conftest=0.68
PEER_PACKAGES := cc-safety-net@2.4.5 markdownlint-cli2@0.24.2 rumdl@0.2.75

# The file that says a list is installed is named after the list, so a changed list is installed again.
installed = $(TOOLS)/installed/$(1)-$(firstword $(shell echo '$(2)' | cksum))
NEED_LINTERS := $(call installed,linters,$(LINTERS))
NEED_HUGO := $(call installed,hugo,$(HUGO))
NEED_TEST := $(call installed,test,$(TEST_PROGRAMS))
NEED_ACTION := $(call installed,action,$(ACTION_PROGRAMS))
NEED_PEERS := $(call installed,peers,$(PEER_PROGRAMS) $(PEER_PACKAGES))
done = mkdir -p $(@D) && rm -f $(@D)/$(firstword $(subst -, ,$(@F)))-* && touch $@
conda = rm -rf $(TOOLS)/$(1) && micromamba create --yes --quiet -c conda-forge -p $(TOOLS)/$(1) $(2)

# go test, which also lists the skipped tests. With CI set, they fail the run.
GO_TEST := go run ./internal/testutil/gotest
TAGS := e2e,action

.PHONY: build demo test test-go test-rego lint cross generate test-action e2e bench

build:
	go build -o bin/ ./cmd/...

# Stop a command, fail a page and verify a page.
demo: build
	@sh fixtures/demo.sh

# All linters, and all tests that need no agent client or GitHub runner.
test: lint cross test-rego test-go

# Go's test cache cannot see changes to the programs that the tests run.
test-go: $(NEED_LINTERS) $(NEED_TEST) $(NEED_HUGO)
	cd / && go mod download $(GITLEAKS)
	$(GO_TEST) -count=1 -timeout 30m ./...

test-rego: $(NEED_LINTERS)
	opa check --strict --schema schema/input.json --ignore '*_test.rego' rego
	opa test rego
	opa test --coverage --threshold 95 rego >/dev/null
	for policy in checks/*/policy; do opa check --strict --ignore '*_test.rego' $$policy && opa test $$policy || exit; done

lint: $(NEED_LINTERS) $(NEED_TEST)
	golangci-lint run --build-tags $(TAGS)
	regal lint rego
	for policy in checks/*/policy; do regal lint $$policy || exit; done
	actionlint .github/workflows/*.yml internal/ci/github/workflow.yml
	shellcheck -x $$(git ls-files '*.sh' '*.bash') .ci/run
	npm ci --silent --prefix internal/agent/plugin
	npm run --silent --prefix internal/agent/plugin check

cross:
	GOOS=windows go vet ./...
	GOOS=darwin go vet ./...

# The compiled policy pack, the schemas and the generated pages of the manual.
generate:
	go generate ./...
	go test ./internal/gate/facts ./internal/gate/policytest/testrun ./docs ./schema -run "Current|TestPack" -update

# The real agent clients against a mock model. Linux only.
e2e: $(NEED_PEERS) $(NEED_TEST)
	PATH="$(TOOLS)/peers/bin:$$PATH" && npm ci --prefix e2e/testdata/clients && \
		$(GO_TEST) -tags e2e -timeout 60m ./e2e

# The real action.yml under act, and a release archive, from the last commit. Linux only.
test-action: $(NEED_ACTION)
	go mod download
	PATH="$(TOOLS)/action/bin:$$PATH" $(GO_TEST) -tags action -exec 'unshare --map-root-user --net' \
		-timeout 30m ./internal/ci/actiontest

# Side by side with the peers. ARGS takes bench's flags, then folders of Hugo sites.
bench: build $(NEED_PEERS)
	go build -o $(TOOLS)/peers/bin/ ./bench ./bench/empty
	PATH="$(CURDIR)/bin:$(TOOLS)/peers/bin:$$PATH" bench $(ARGS)

$(NEED_LINTERS):
	for linter in $(LINTERS); do GOBIN="$(TOOLS)/bin" go install $$linter || exit; done
	$(done)

$(NEED_HUGO):
	GOBIN="$(TOOLS)/bin" go install $(HUGO)
	$(done)

$(NEED_TEST):
	if command -v micromamba >/dev/null; then $(call conda,test,$(TEST_PROGRAMS)) && $(done); \
	else echo 'No micromamba, so these must be on PATH: $(TEST_PROGRAMS)'; fi

$(NEED_ACTION):
	$(call conda,action,$(ACTION_PROGRAMS))
	$(done)

$(NEED_PEERS):
	$(call conda,peers,$(PEER_PROGRAMS))
	PATH="$(TOOLS)/peers/bin:$$PATH" npm install --silent --global --prefix $(TOOLS)/peers $(PEER_PACKAGES)
	$(done)
