# All names here are in lower case.

# Endings of the paths of files that configure gatepost, a client's hooks or git's.
files: [
  /gatepost.yaml, /.claude/settings.json, /.claude/settings.local.json, /.claude.json, /managed-settings.json,
  /.codex/hooks.json, /.codex/config.toml, /.gemini/settings.json, /.gemini/trustedfolders.json,
  /.copilot/config.json, /.copilot/settings.json, /.github/copilot/settings.json,
  /.github/copilot/settings.local.json, /.cursor/hooks.json, /opencode.json, /opencode.jsonc,
  /.openclaw/openclaw.json, /.git/config, /.git/config.worktree, /.pre-commit-config.yaml, /.pre-commit-config.yml,
  /lefthook.yml, /lefthook.yaml, /.lefthook.yml, /lefthook-local.yml,
]

# Folders in which everything counts.
folders: [
  /.gatepost/, /.config/gatepost/, /.cache/gatepost/, /.git/hooks/, /.githooks/, /.husky/, /.claude/hooks/,
  /.claude/plugins/, /.codex/hooks/, /.gemini/hooks/, /.gemini/extensions/, /.github/hooks/, /.copilot/hooks/,
  /.cursor/hooks/, /.opencode/plugin/, /.opencode/plugins/, /.config/opencode/plugin/, /.config/opencode/plugins/,
  /.openclaw/extensions/, /.openclaw/hooks/, /etc/claude-code/, /etc/codex/, /etc/gemini-cli/, /etc/cursor/,
]

# Folders that count when they are deleted, moved or changed as a whole.
holders: [/.claude, /.codex, /.gemini, /.copilot, /.cursor, /.opencode, /.config/opencode, /.openclaw]

# A wildcard counts if it could match one of these.
samples: [
  gatepost.yaml, .gatepost, .claude/settings.json, .claude/settings.local.json, .codex/hooks.json,
  .gemini/settings.json, .cursor/hooks.json,
]
