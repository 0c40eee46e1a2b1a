before_tool:
  allow:
    - push: "**" # Any branch but main, which deny takes back.
    - kube_context: dev-*
  deny:
    - {push: main, message: open a pull request from a feature branch}

after_tool:
  - match: {artifact: "**"}
    checks:
      - diff.clean
      - tests.intact: {removed: error}
      - policy.change: {policies: [rules], namespace: [frozen, dependencies]}

  # The entry may be written last, so this waits until the agent commits or stops.
  - match: {artifact: "api/**"}
    checks:
      - policy.change: {policies: [rules], namespace: changelog}
    when: commit

  - match: {artifact: ["api/**", "src/**", "tests/**"]}
    checks:
      - command: {run: [sh, test.sh]}
    when: commit
