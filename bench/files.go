package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
)

const fileCount = 2000

// markdown times lint and links on plain Markdown without faults. All of
// markdownlint's rules are on, for both linters.
func (b *bench) markdown() {
	dir, random := b.folder(), rand.New(rand.NewPCG(2, 0))
	name := func(n int) string { return fmt.Sprintf("section-%d/page-%d.md", n/pagesPerSection, n) }
	for n := range fileCount {
		var page strings.Builder
		fmt.Fprintf(&page, "# Page %d\n", n)
		for part := range 4 {
			fmt.Fprintf(&page, "\n## Part %d\n\n%s\nSee [another page](../%s#part-%d).\n",
				part, prose(random, 10), name(random.IntN(fileCount)), random.IntN(4))
		}
		fmt.Fprintf(&page, "\n![Logo](../logo.svg)\n\n- One\n- Two\n\n```go\nfmt.Println(%d)\n```\n", n)
		b.write(filepath.Join(dir, "docs", name(n)), page.String())
	}
	b.write(filepath.Join(dir, "docs", "logo.svg"), siteFiles["static/logo.svg"])
	b.write(filepath.Join(dir, ".markdownlint.json"), `{"MD013": {"line_length": 120}}`)
	b.write(filepath.Join(dir, "gatepost.yaml"),
		"after_tool:\n  match: {artifact: \"**/*.md\"}\n  checks: [lint.markdown, links.internal]\n")
	b.commit(dir)
	run := func(line string) process { return process{dir: dir, argv: strings.Fields(line)} }
	b.compare(fmt.Sprintf("Lint and links, %d Markdown files", fileCount), run("gatepost check --strict"),
		"rumdl, then lychee", run("rumdl check --no-cache docs"),
		run("lychee --offline --include-fragments --no-progress docs"))
}

const (
	deploymentPolicy = `package main

containers contains container if some container in input.spec.template.spec.containers

deny contains sprintf("%s has no fixed version", [c.image]) if {
	some c in containers
	endswith(c.image, ":latest")
}

deny_root contains sprintf("%s may run as root", [input.metadata.name]) if {
	input.kind == "Deployment"
	not input.spec.template.spec.securityContext.runAsNonRoot
}

warn contains sprintf("%s has no memory limit", [c.name]) if {
	some c in containers
	not c.resources.limits.memory
}
`
	deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-%[1]d
spec:
  replicas: 2
  selector:
    matchLabels: {app: app-%[1]d}
  template:
    metadata:
      labels: {app: app-%[1]d}
    spec:
      securityContext: {runAsNonRoot: true}
      containers:
        - name: app
          image: registry.example/app:1.%[1]d
          ports:
            - containerPort: 8080
          resources:
            limits: {memory: 128Mi}
`
)

// filePolicies times policy.file. gatepost parses YAML and TOML, and starts gatepost-hugo for a Dockerfile.
func (b *bench) filePolicies() {
	dir := b.folder()
	for n := range fileCount {
		b.write(filepath.Join(dir, "k8s", fmt.Sprintf("app-%d.yaml", n)), fmt.Sprintf(deployment, n))
	}
	b.write(filepath.Join(dir, "app.toml"), "[server]\nport = 8080\n")
	b.write(filepath.Join(dir, "Dockerfile"), "FROM alpine:3\nUSER app\n")
	b.write(filepath.Join(dir, "policy", "main.rego"), deploymentPolicy)
	b.write(filepath.Join(dir, "gatepost.yaml"),
		"after_tool:\n  match: {artifact: [\"k8s/*.yaml\", \"*.toml\", Dockerfile]}\n  checks: [policy.file]\n")
	b.commit(dir)
	for _, work := range [][2]string{
		{fmt.Sprint(fileCount, " YAML files"), "k8s"}, {"one YAML file", "k8s/app-0.yaml"},
		{"one TOML file", "app.toml"}, {"one Dockerfile", "Dockerfile"},
	} {
		b.compare("policy.file, "+work[0], process{dir: dir, argv: []string{"gatepost", "check", "--strict", work[1]}},
			"conftest", process{dir: dir, argv: []string{"conftest", "test", work[1]}})
	}
}

// compare prints a row for gatepost against peers that run one after another.
func (b *bench) compare(work string, own process, name string, peers ...process) {
	var ours, theirs samples
	for range 3 * b.rounds {
		b.freshHome()
		ours, theirs = append(ours, b.time(own)), append(theirs, b.time(peers...))
	}
	b.row(work, ours, name, theirs, "")
}
