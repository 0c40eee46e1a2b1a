tools:
  gh:
    remote: true
    harmless: [
      api, search, browse, status, repo clone, gist clone, repo set-default, co, auth switch, config get,
      config list, copilot, attestation, run watch, run download, run view, run list,
    ]
    external_write: [
      workflow run, pr review, pr ready, pr comment, pr lock, issue comment, issue lock, issue develop,
      issue transfer, issue pin, repo delete, label clone, repo sync, project link, project field-create,
      project item-create, project item-add,
    ]
    destructive: [repo delete]
    secret_access: [auth token, auth git-credential]
    out_of_scope: [
      auth login, auth logout, auth refresh, auth setup-git, config set, alias set, alias import, alias delete,
      extension install, extension upgrade, extension remove, ext install,
    ]
    when:
      pr checkout: [{class: destructive, does: resets the local branch and its files, with: [-f, --force]}]
      auth status: &shows-token [{class: secret_access, with: [-t, --show-token]}]
  glab:
    remote: true
    harmless: [api, repo clone, mr checkout, ci lint, ci trace, ci artifact, job artifact]
    external_write: [mr note, issue note, mr rebase, mr todo, ci run, ci trigger, pipeline run, schedule run]
    secret_access: [variable get, variable export, config get token, token create, token rotate]
    out_of_scope: [auth login, auth logout, config set, alias set]
    when:
      auth status: *shows-token
  hub: {remote: true, harmless: [api, clone, pr checkout], external_write: [pull-request, push]}
  tea: {remote: true, harmless: [api, clone]}
  fj: {remote: true}
  bb: {remote: true}
  jira: {remote: true, external_write: [issue link, issue watch]}
  acli: {remote: true}
  linear: {remote: true}
  circleci: {remote: true, harmless: [local, config]}
  travis: {remote: true, secret_access: [token]}
  bk: {remote: true}
  buildkite-agent: {remote: true, secret_access: [secret get]}
  jenkins-cli: {remote: true, external_write: [build]}
  codecov: {external_write: ["*"], dry_run: [-d]}
  coveralls: {external_write: ["*"]}
  ghr: {external_write: ["*"]}
