# The clients' plan and memory folders, below the home folder.
client_folders: [
  .claude/plans, .claude/todos, .claude/tasks, .claude/projects/*/memory, .claude/agent-memory, .codex/memories,
  .codex/plans, .gemini/tmp, .copilot/session-state, .cursor/plans, .local/share/opencode/plans,
  .openclaw/workspace/memory, .openclaw/workspace/MEMORY.md, .claude/teams, .claude/jobs,
  .claude/projects/*/*/tool-results, .cursor/projects,
]
