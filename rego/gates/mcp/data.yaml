# Verbs that are also nouns, but change something when they start a name.
leading_writes: [
  post, comment, commit, run, resolve, release, tag, label, lock, schedule, share, sync, transfer, trigger, refund,
  charge, book, block, pin, place, import, scale, store, tweet, change, request, make, draft,
  compose, rsvp,
]

# Words for acting in a browser or on a desktop.
acting_words: [click, type, fill, press, drag, evaluate]

# Names that only look, though their verb does not say so.
harmless_endings: [
  library_id, sequentialthinking, thinking, navigate, navigate_back, navigate_page, browser_close, browser_resize,
  browser_tabs, console_messages, network_requests, open_nodes, open_file, convert_time, to_markdown, weather,
  forecast, diagnostics, definition, references, symbols, documentation, _replies, pull_request_files, freebusy,
]

secret_endings: [
  _secret, _secrets, _secret_value, _secret_version, _password, _credential, _credentials, _api_key, _api_keys,
  _access_token, _auth_token, _private_key, _connection_string,
]

file_servers: [filesystem, file-system, files, fs, desktop-commander]

# Servers that work only on this machine: on the project's files, in the editor or in their
# own notes. What they are given to run is judged like a shell command.
local_servers: [
  serena, ide, jetbrains, memory, sequential-thinking, language-server, lsp, cclsp, gopls, ast-grep, context-mode,
  pencil, ccd_session,
]

browser_servers: '(?i)playwright|puppeteer|chrome|browser|devtools|claude_preview'
# What a browser may do on any page.
browser_housekeeping: [
  _new_page, _select_page, _close_page, _resize, _resize_page, _resize_window, _tabs, _tab_new, _tab_select, _tab_close,
  _tabs_create, _tabs_create_mcp, _tabs_context, _tabs_context_mcp, _close, _emulate, _emulate_cpu, _emulate_network,
  _hover, _scroll, _preview_start, _preview_stop, _preview_network, _start_trace, _stop_trace, _go_back, _go_forward,
]
looking_actions: [screenshot, scroll, scroll_to, wait, zoom, hover]
