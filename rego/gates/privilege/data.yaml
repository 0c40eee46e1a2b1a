tools:
  sudo: &elevates
    when:
      "*": [{class: out_of_scope, does: asks for another user's rights}]
  doas: *elevates
  su: *elevates
  pkexec: *elevates
  runuser: *elevates
  run0: *elevates
  sudoedit: *elevates
