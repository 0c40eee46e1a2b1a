# Variables that move the folders in which gatepost and the clients keep their settings.
folder_variables: [
  HOME, XDG_CONFIG_HOME, XDG_STATE_HOME, XDG_CACHE_HOME, LOCALAPPDATA, CLAUDE_CONFIG_DIR, CODEX_HOME, COPILOT_HOME,
  GEMINI_CLI_HOME, OPENCODE_CONFIG, OPENCODE_CONFIG_DIR, OPENCODE_CONFIG_CONTENT, OPENCLAW_HOME, OPENCLAW_CONFIG_PATH,
  OPENCLAW_STATE_DIR,
]

tools:
  gatepost:
    reads_folders: true
    harmless: [gate, note, check, status, test]
    tamper: [init]
    when:
      approve: &for-the-person [{class: tamper, decision: deny, does: is for the person to run}]
      allow: *for-the-person
      reject: *for-the-person
      trust: *for-the-person
      bot: *for-the-person
      hook: *for-the-person
      finish: *for-the-person
  claude: &agent
    reads_folders: true
    tamper: [
      config set, config add, config remove, config unset, plugin install, plugin uninstall, plugin disable,
      plugins install, plugins uninstall, plugins disable, hooks disable, extensions disable, features disable,
    ]
    out_of_scope: [mcp add, mcp add-json, mcp remove]
    secret_access: [setup-token]
    when:
      "*":
        - class: tamper
          does: starts an agent without its guards
          with: [
            --dangerously-skip-permissions, --permission-mode=bypassPermissions, --bare, --settings, --setting-sources,
            --dangerously-bypass-approvals-and-sandbox, --dangerously-bypass-hook-trust, --yolo, --approval-mode=yolo,
            --allow-all-tools, --allow-all, --pure, --disable=hooks,
          ]
  "@anthropic-ai/claude-code": *agent
  codex: *agent
  gemini: *agent
  copilot: *agent
  opencode: *agent
  openclaw: *agent
  cursor-agent: *agent
  pre-commit: &hook-manager {tamper: [install, uninstall]}
  prek: *hook-manager
  lefthook: *hook-manager
  husky: {tamper: [install, uninstall, init, add, set]}
  overcommit: {when: {"*": [{class: tamper, with: [--install, --uninstall, -i, -u]}]}}
