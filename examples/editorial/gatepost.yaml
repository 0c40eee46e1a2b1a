after_tool:
  - match: {artifact: ["content/posts/**/*.md", "!**/_index.md"]}
    checks:
      - frontmatter.valid: {schema: schemas/post.json}
      - policy.file: {policies: [editorial]}
