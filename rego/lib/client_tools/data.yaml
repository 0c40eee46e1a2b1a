# By client, the tools that pass although they have no neutral form. An entry has:
#   names:  the tools, as the client spells them
#   when:   for each argument, the values with which the tools pass
#   unless: an argument that must not be switched on

claude:
  - names: [
      ListAgents, SendMessage, TeamCreate, TeamDelete, TaskOutput, TaskStop, BashOutput, KillShell, KillBash,
      Sleep, ScheduleWakeup, CronList, CronDelete, EnterWorktree, ReportFindings, StructuredOutput, SendUserMessage,
      PushNotification, ReadNotifications, ShowOnboardingRolePicker, OfferChromeSetup, ToolSearch,
      DeferredToolPlaceholder, LSP, ListMcpResourcesTool, RefreshMcpTools, WaitForMcpServers,
    ]
  - names: [ExitWorktree]
    unless: discard_changes
  - names: [RemoteTrigger]
    when: {action: [list, get, list_runs, get_run_log]}
  - names: [Artifact]
    when: {action: [list, list_types, list_assets, status]}
  - names: [Projects]
    when: {method: [project_info, project_read, project_search, project_memory_list, project_memory_read]}

codex:
  - &codex
    names: [
      send_input, send_message, followup_task, wait_agent, interrupt_agent, resume_agent, close_agent, list_agents,
      list_agent_models, wait, sleep, clocksleep, clockcurr_time, get_context_remaining, new_context,
      send_message_to_user_async, environment_info, wait_for_environment, list_available_plugins_to_install,
      tool_search, list_mcp_resources, list_mcp_resource_templates, webrun, image_genimagegen, imagegen,
    ]

copilot:
  # sql and session_store_sql query the session's own to-do and history tables.
  - names: [
      read_agent, write_agent, list_agents, task_complete, read_bash, stop_bash, list_bash, read_powershell,
      stop_powershell, list_powershell, report_intent, sql, session_store_sql, lsp, store_memory, tool_search_tool,
      fetch_copilot_cli_documentation,
    ]

cursor:
  - names: [Await, ReadLints, SemanticSearch, ListMcpResources]

gemini:
  - names: [
      complete_task, list_background_processes, read_background_output, update_topic, save_memory,
      get_internal_docs, list_mcp_resources,
    ]

openclaw:
  - *codex
  # Each tool that tool_call and tool_search_code call has a hook of its own.
  - names: [
      tool_call, tool_search_code, tool_describe, progress_card, heartbeat_respond, sessions_yield, sessions_list,
      sessions_search, sessions_history, session_status, subagents, agents_list, agents_wait, conversations_list,
      memory_search, memory_get, tts,
    ]
  - names: [browser]
    when:
      action: [doctor, status, start, stop, profiles, tabs, focus, close, snapshot, screenshot, console, errors, text]
  - names: [automations, cron, intent, nodes, plugins, portal, skill_workshop, dashboard, theme, secrets]
    when: {action: [status, list, get, read, describe, inspect, search, history, runs]}

opencode:
  - names: [
      lsp, invalid, list_mcp_resources, list_mcp_resource_templates, opencode_list_mcp_resources, opencode_models,
      opencode_session_rename, opencode_worktree_create, opencode_worktree_list,
    ]

vscode:
  - names: [
      semantic_search, search_workspace_symbols, vscode_listCodeUsages, list_code_usages, test_search, get_errors,
      get_changed_files, read_project_structure, get_project_setup_info, get_search_view_results, get_vscode_api,
      vscode_searchExtensions_internal, get_terminal_output, await_terminal, kill_terminal, terminal_selection,
      terminal_last_command, get_task_output, runTests, testFailure, test_failure, memory, resolve_memory_file_uri,
      session_store_sql, switch_agent, tool_search, task_complete, renderMermaidDiagram, vscode_get_confirmation,
      vscode_get_confirmation_with_options, vscode_get_terminal_confirmation, read_page, screenshot_page,
      hover_element, navigate_page,
    ]
