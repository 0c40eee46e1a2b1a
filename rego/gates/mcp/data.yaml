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
