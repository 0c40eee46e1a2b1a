# The clients' plan and memory folders, below the home folder.
client_folders: [
  .claude/plans, .claude/todos, .claude/tasks, .claude/projects/*/memory, .claude/agent-memory, .codex/memories,
  .codex/plans, .gemini/tmp, .copilot/session-state, .cursor/plans, .local/share/opencode/plans,
  .openclaw/workspace/memory, .openclaw/workspace/MEMORY.md, .claude/teams, .claude/jobs,
  .claude/projects/*/*/tool-results, .cursor/projects, .claude-*/plans, .claude-*/projects/*/memory,
]

# A place that is not known until run time, and is named like one outside the project.
install_pattern: '(?i)home|prefix|dest|install|gopath|gobin|bindir|xdg|appdata|profile|config|/bin(/|$)|/\.\w+rc$'
