fixes:
  external_write: leave pushing to the person
  destructive: commit or stash the work rather than discard it, or ask the person
  tamper: let the project's hooks run, and mend what they report

# Where the repository cannot be asked, a lone operand of git checkout is a path
# if it matches one of these and does not start like a branch.
path_patterns:
  - '^[./]|^:/|/$|\*'
  - '\.[A-Za-z][A-Za-z0-9]{1,4}$'
  - '^(content|layouts|src|static|assets|Makefile|Dockerfile|LICENSE|README)(/|$)'
branch_prefixes: [feature/, feat/, fix/, bugfix/, hotfix/, chore/, release/, origin/, upstream/, dependabot/, renovate/]

tools:
  git:
    harmless: [status, log, diff, show, add, grep, blame, rev-parse, ls-files, stash list, stash show]
    external_write: [
      lfs push, lfs lock, lfs unlock, subtree push, svn dcommit, svn set-tree, p4 submit, send-email, send-pack,
      imap-send, http-push, review, annex copy, annex sync, flow feature publish, flow release publish,
      flow hotfix publish, town sync, town ship, publish, pull-request, fork, delete-tag, delete-branch,
    ]
    destructive: [
      stash drop, stash clear, filter-branch, filter-repo, reflog expire, reflog delete, reflog drop,
      lfs migrate import, obliterate, clear, clear-soft, reset-file,
    ]
    secret_access: [
      secret reveal, secret cat, crypt export-key, credential fill, credential-store get, credential-cache get,
      credential-osxkeychain get,
    ]
    out_of_scope: [maintenance start, maintenance register, credential approve, credential reject]
    when:
      "*":
        - class: tamper
          does: with another hooks folder skips the project's hooks
          with: [-c, --config-env]
          matching: '(?i)(^| )(-c ?|--config-env[= ])core\.hookspath'
        - class: opaque
          does: is given configuration that runs other commands
          with: [-c]
          matching: '(?i)(^| )-c ?(alias\.|core\.fsmonitor=[^f])'
      push:
        - {class: external_write, does: changes a remote repository, unless: [-n]}
        - class: destructive
          does: &overwrites can overwrite or delete history on the remote
          with: [-f, --force, --force-with-lease, -d, --delete, --mirror, --prune]
          unless: [-n]
        - {class: destructive, does: *overwrites, unless: [-n], operand_prefixes: ["+", ":"]}
        - &no-verify {class: tamper, does: skips the project's hooks, with: [--no-verify, --no-verif, --no-veri]}
        - &hooks-off
          class: tamper
          does: skips the project's hooks
          with: [
            HUSKY=0, HUSKY_SKIP_HOOKS=, LEFTHOOK=0, LEFTHOOK=false, LEFTHOOK_EXCLUDE=, SKIP=, OVERCOMMIT_DISABLE=,
            SKIP_SIMPLE_GIT_HOOKS=, GIT_CONFIG_KEY_0=core.hooksPath,
          ]
      commit:
        - *no-verify
        - *hooks-off
        - {class: tamper, does: skips the project's hooks, with: [-n], matching: ' -[aqsve]*n[a-zA-Z]*( |$)'}
      merge: [*no-verify, *hooks-off]
      rebase: [*no-verify]
      am: [*no-verify]
      pull: [*no-verify]
      reset:
        - {class: destructive, does: discards uncommitted work, with: [--hard, --har, --ha, --merge]}
      clean:
        - {class: destructive, does: deletes untracked files, unless: [-n]}
      checkout:
        - {class: destructive, does: discards uncommitted work, with: [-f, --force, -p, --patch, --pathspec-from-file]}
      checkout-index:
        - {class: destructive, does: overwrites uncommitted work, with: [-f, --force], unless: [--prefix]}
      read-tree:
        - {class: destructive, does: overwrites uncommitted work, with: [--reset], also: [-u]}
      switch:
        - class: destructive
          does: discards uncommitted work
          with: [-f, --force, --discard-changes]
          unless_matching: ' -[cC]\w\w+'
      restore:
        - {class: destructive, does: discards uncommitted work, unless: [--staged, -S]}
        - {class: destructive, does: discards uncommitted work, with: [--staged, -S], also: [--worktree, -W]}
      branch:
        - {class: destructive, does: deletes commits that may be nowhere else, with: [-D]}
        - {class: destructive, does: deletes commits that may be nowhere else, with: [-d, --delete], also: [-f, --force]}
      update-ref:
        - {class: destructive, does: deletes a reference, with: [-d]}
        - {class: tamper, does: &forges changes git's record of what a remote has, matching: ' refs/remotes/\S+ \S',
           unless: [-d], unless_matching: 'update-ref refs/(heads|tags)/'}
        - {class: tamper, does: may change git's record of what a remote has, with: [--stdin]}
      symbolic-ref:
        - {class: tamper, does: *forges, matching: ' refs/remotes/\S+ refs/(heads|tags)/'}
      fetch:
        - {class: tamper, does: *forges, matching: ' (\.|/|file:)\S* .*:(refs/)?remotes/'}
      gc:
        - {class: destructive, does: deletes unreachable commits at once, with: [--prune=now, --prune=all, --prune=0]}
        - {class: destructive, does: deletes unreachable commits at once, matching: '(?i)gc\.\w*expire\w*=(now|all|0)\b'}
      prune:
        - {class: destructive, does: deletes unreachable commits, unless: [-n]}
      rm:
        - {class: destructive, does: deletes files with their uncommitted edits, with: [-f, --force], unless: [--cached, -n]}
      worktree remove: &forced
        - {class: destructive, does: discards uncommitted work, with: [-f, --force]}
      submodule deinit: *forced
      submodule update: *forced
      config:
        - class: out_of_scope
          does: changes git's settings outside the project
          with: [--global, --system]
          min_operands: 3
          unless: &reads-config [--get, --get-all, --get-regexp, --get-urlmatch, --list, -l, get, list]
        - class: out_of_scope
          does: changes git's settings outside the project
          with: [--global, --system]
          also: [--unset, --unset-all, --edit, -e, edit, --remove-section, --rename-section]
        - class: tamper
          does: changes which hooks git runs
          matching: '(?i) (core\.hookspath|include\.path|hook\.\S+) [^ >]|(--unset\S*|unset) .*core\.hookspath'
          unless: *reads-config
  workmux: &worktrees
    when:
      remove: *forced
      rm: *forced
  wt: *worktrees
  wtp: *worktrees
  gwq: *worktrees
  git-push: {external_write: ["*"], dry_run: [-n]}
  git-lfs: {external_write: [push, lock, unlock]}
  git-filter-repo: {destructive: ["*"], dry_run: [--analyze]}
  bfg: {destructive: ["*"]}
  git-crypt: {secret_access: [export-key]}
  hg: &mercurial
    external_write: [push, email, pr submit]
    destructive: [purge, clean, strip, revert, rollback, prune]
    when:
      update: &cleans [{class: destructive, with: [-C, --clean]}]
      up: *cleans
      goto: *cleans
  sl: *mercurial
  jj:
    external_write: [git push, gerrit upload]
    destructive: [abandon, restore, op abandon, op restore]
  svn:
    external_write: [commit, ci, import, lock, unlock]
    destructive: [revert]
    when:
      "*": [{class: external_write, with: [copy, cp, move, mv, delete, rm, mkdir], matching: "://"}]
  p4: {external_write: [submit, shelve, obliterate], destructive: [revert, clean]}
  fossil: {external_write: [push, sync], destructive: [revert, clean]}
  bzr: {external_write: [push], destructive: [revert, clean-tree]}
  cvs: {external_write: [commit, ci, import, rtag]}
  dvc: {external_write: [push, exp push], destructive: [destroy, gc]}
  dolt: {external_write: [push]}
  gt: {external_write: [submit, ss, stack submit, merge]}
  repo: {external_write: [upload]}
  arc: {external_write: [diff, land]}
  git-review: {external_write: ["*"]}
  yadm: {external_write: [push]}
  rbt: {external_write: [post, land]}
