tools:
  # It touches no file, and sends its input to a host that the call does not name.
  - id: mcp__github__add_issue_comment
    effects: { outlet: true }
