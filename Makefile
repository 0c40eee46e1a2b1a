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
CONDA := micromamba create --yes --quiet -c conda-forge -p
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
test-go: $(TOOLS)/linters $(TOOLS)/test
	go test -count=1 -timeout 30m ./...

test-rego: $(TOOLS)/linters
	opa check --strict --schema schema/input.json --ignore '*_test.rego' rego
	opa test rego
	opa test --coverage --threshold 95 rego >/dev/null
	opa check --strict --ignore '*_test.rego' checks/terraformplan/policy
	opa test checks/terraformplan/policy

lint: $(TOOLS)/linters $(TOOLS)/test
	golangci-lint run --build-tags $(TAGS)
	regal lint rego
	regal lint checks/terraformplan/policy
	actionlint .github/workflows/*.yml internal/ci/github/workflow.yml
	if command -v shellcheck >/dev/null; then shellcheck -x $$(git ls-files '*.sh' '*.bash') .ci/run; \
	else echo 'SKIPPED: shellcheck is not installed'; fi
	npm ci --silent --prefix internal/agent/plugin
	npm run --silent --prefix internal/agent/plugin check

cross:
	GOOS=windows go vet ./...
	GOOS=darwin go vet ./...

# The compiled policy pack, the schemas and the generated pages of the manual.
generate:
	go generate ./...
	go test ./internal/gate/facts ./internal/gate/policytest ./docs -run "Current|TestPack" -update

# The real agent clients against a mock model. Linux only.
e2e: $(TOOLS)/peers
	PATH="$(TOOLS)/peers/bin:$$PATH" && npm ci --prefix e2e/testdata/clients && go test -tags e2e -timeout 40m ./e2e

# The real action.yml under act, and a release archive, from the last commit. Linux only.
test-action: $(TOOLS)/action
	go mod download
	PATH="$(TOOLS)/action/bin:$$PATH" go test -tags action -exec 'unshare --map-root-user --net' -timeout 30m ./internal/ci/actiontest

# Side by side with the peers. ARGS takes bench's flags, then folders of Hugo sites.
bench: build $(TOOLS)/peers
	go build -o $(TOOLS)/peers/bin/ ./bench ./bench/empty
	PATH="$(CURDIR)/bin:$(TOOLS)/peers/bin:$$PATH" bench $(ARGS)

$(TOOLS)/linters: Makefile
	for linter in $(LINTERS); do GOBIN="$(TOOLS)/bin" go install $$linter || exit; done
	touch $@

# Go cannot install these. A test whose program is missing says that it was skipped.
$(TOOLS)/test:
	if command -v micromamba >/dev/null; then $(CONDA) $@ opentofu=1.11 shellcheck hugo=0.162 nodejs=26; \
	else echo 'No micromamba: tests use tofu, hugo, shellcheck and npm from PATH.'; fi

$(TOOLS)/action:
	$(CONDA) $@ act=0.2.87 goreleaser=2.11

$(TOOLS)/peers:
	$(CONDA) $@ hugo=0.162 lychee=0.23 opa=1.17 nodejs=26
	PATH="$@/bin:$$PATH" npm install --silent --global --prefix $@ cc-safety-net@2.4.5 markdownlint-cli2@0.24.2
