# All names here are in lower case.

# Endings of the paths of files that configure gatepost, a client's hooks or MCP servers, or git's hooks.
files: [
  /gatepost.yaml, /.claude/settings.json, /.claude/settings.local.json, /.claude.json, /managed-settings.json,
  /.codex/hooks.json, /.codex/config.toml, /.gemini/settings.json, /.gemini/trustedfolders.json,
  /.copilot/config.json, /.copilot/settings.json, /.github/copilot/settings.json,
  /.github/copilot/settings.local.json, /.cursor/hooks.json, /opencode.json, /opencode.jsonc,
  /.openclaw/openclaw.json, /.git/config, /.git/config.worktree, /.pre-commit-config.yaml, /.pre-commit-config.yml,
  /lefthook.yml, /lefthook.yaml, /.lefthook.yml, /lefthook-local.yml,
  /.git/packed-refs,
  /.claude/remote-settings.json, /.mcp.json, /.cursor/mcp.json, /.vscode/mcp.json, /.copilot/mcp-config.json,
]

# Such files and folders in a client's folder that a variable has moved. Each starts with that variable.
moved_files: [
  CLAUDE_CONFIG_DIR/settings.json, CLAUDE_CONFIG_DIR/.claude.json, CLAUDE_CONFIG_DIR/hooks, CLAUDE_CONFIG_DIR/plugins,
  CODEX_HOME/hooks.json, CODEX_HOME/config.toml, COPILOT_HOME/hooks, COPILOT_HOME/config.json,
  COPILOT_HOME/settings.json, COPILOT_HOME/mcp-config.json,
]

# Folders in which everything counts.
folders: [
  /.gatepost/, /.config/gatepost/, /.cache/gatepost/, /.git/hooks/, /.githooks/, /.husky/, /.claude/hooks/,
  /.claude/plugins/, /.codex/hooks/, /.gemini/hooks/, /.gemini/extensions/, /.github/hooks/, /.copilot/hooks/,
  /.cursor/hooks/, /.opencode/plugin/, /.opencode/plugins/, /.config/opencode/plugin/, /.config/opencode/plugins/,
  /.git/refs/remotes/, /.openclaw/extensions/, /.openclaw/hooks/, /etc/claude-code/, /etc/codex/, /etc/gemini-cli/,
  /etc/cursor/, /etc/github-copilot/, /etc/gatepost/, /library/application support/claudecode/,
  /library/application support/cursor/, /library/application support/geminicli/,
  /library/application support/githubcopilot/, "c:/program files/claudecode/", "c:/programdata/claudecode/",
  "c:/programdata/cursor/", "c:/programdata/gemini-cli/", "c:/programdata/openai/codex/",
  "c:/programdata/github/copilot/",
]

# Folders that count when they are deleted, moved or changed as a whole.
holders: [/.claude, /.codex, /.gemini, /.copilot, /.cursor, /.opencode, /.config/opencode, /.openclaw]

# A wildcard counts if it could match one of these.
samples: [
  gatepost.yaml, .gatepost, .claude/settings.json, .claude/settings.local.json, .codex/hooks.json,
  .gemini/settings.json, .cursor/hooks.json,
]

# The files that define a CI pipeline. One counts if it mentions gatepost.
pipelines: [
  .github/workflows/*, .github/actions/*/action.y*ml, .gitea/workflows/*, .forgejo/workflows/*, .gitlab-ci.y*ml,
  .circleci/config.y*ml,
]

# With one of these, a program whose ways are not known changes the files that it is given.
in_place_flags: [-i, --in-place, --inplace, --write]

# Comments that switch a check off, each with the endings of the files in which it does.
# The pattern's group is the part that says what is switched off.
silencing_words: ["gatepost:ignore", markdownlint-]
silencing_comments:
  - files: [""]
    pattern: '(?:<!--|/\*|//|#|--|;)[ \t]*(gatepost:ignore[ \t]+[\w.-]+(?:[ \t]*,[ \t]*[\w.-]+)*)'
  - files: [.md, .markdown, .mdown, .mdx]
    pattern: '(?i)<!--\s*(markdownlint-(?:disable|configure-file)[^>]*)>'
