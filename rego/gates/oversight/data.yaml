# Variables that move the folders in which gatepost and the clients keep their settings.
folder_variables: [
  HOME, XDG_CONFIG_HOME, XDG_STATE_HOME, XDG_CACHE_HOME, LOCALAPPDATA, CLAUDE_CONFIG_DIR, CODEX_HOME, COPILOT_HOME,
  GEMINI_CLI_HOME, OPENCODE_CONFIG, OPENCODE_CONFIG_DIR, OPENCODE_CONFIG_CONTENT, OPENCLAW_HOME, OPENCLAW_CONFIG_PATH,
  OPENCLAW_STATE_DIR,
]

tools:
  gatepost:
    reads_folders: true
    tamper: [init]
    when:
      approve: &for-the-person [{class: tamper, decision: deny, does: is for the person to run}]
      allow: *for-the-person
      reject: *for-the-person
      trust: *for-the-person
      bot: *for-the-person
      hook: *for-the-person
      finish: *for-the-person
      undo: [{class: tamper, unless: [--list], does: can bring back earlier settings and policies unseen}]
      check: [{class: tamper, with: [--update-baseline], does: would accept the faults that the checks report}]
  claude: &agent
    reads_folders: true
    tamper: [
      config set, config add, config remove, config unset, plugin install, plugin uninstall, plugin disable,
      plugin marketplace add, plugins install, plugins uninstall, plugins disable, hooks disable, extensions disable,
      features disable, mcp add, mcp add-json, mcp remove,
    ]
    secret_access: [setup-token]
    when:
      "*":
        - class: tamper
          does: starts an agent without its guards
          with: [
            --dangerously-skip-permissions, --permission-mode=bypassPermissions, --bare, --settings,
            --setting-sources, --dangerously-bypass-approvals-and-sandbox, --dangerously-bypass-hook-trust, --yolo,
            --approval-mode=yolo, --allow-all-tools, --allow-all, --pure, --disable=hooks,
          ]
  "@anthropic-ai/claude-code": *agent
  codex: *agent
  gemini: *agent
  copilot: *agent
  opencode: *agent
  openclaw: *agent
  cursor-agent: *agent
  go:
    when:
      run:
        - class: tamper
          decision: deny
          does: starts a gatepost command that is for the person to run
          with: [approve, allow, reject, trust]
          matching: '/gatepost(/|@\S+)? '
  pre-commit: &hook-manager
    tamper: [uninstall, init, add, set]
    when:
      # Installing the project's dependencies may install its own hooks.
      install: [{class: tamper, unless_script: ["#prepare", "#postinstall"]}]
  prek: *hook-manager
  lefthook: *hook-manager
  husky: *hook-manager
  overcommit: {when: {"*": [{class: tamper, with: [--install, --uninstall, -i, -u]}]}}
