tags: [homelab, networking, tea]

# Regular expressions, by what they give away.
banned:
  placeholder text: '\b(TODO|TBD|FIXME)\b|(?i)lorem ipsum|\[insert [^\]]*\]'
  left over from a chat: "(?i)^(certainly|sure|of course)[!,] here|as an AI\\b|let me know if you('d| would) like|I hope this helps"
