# How the command of an exception is matched. A key is a program with up to two of its
# subcommands, or "*" for any program. A flag that takes a value ends in =.

# Flags that change neither a command's target nor its risk. An exception passes over them.
neutral:
  "*": [--quiet, --verbose, --silent, --no-color, --no-progress, --no-pager, --non-interactive, --no-input]
  git push: [-u, --set-upstream, -q, -v, --progress, --porcelain, --atomic, --no-atomic, --no-follow-tags, --no-tags]
  git clean: [-q]
  git reset: [-q]
  gh: [--json=, --jq=]
  gh pr create: &new-request [
    --title=, -t=, --body=, -b=, --body-file=, -F=, --fill, -f, --fill-first, --fill-verbose, --draft, -d, --label=,
    -l=, --assignee=, -a=, --reviewer=, -r=, --milestone=, -m=, --template=, -T=, --base=, -B=, --head=, -H=,
  ]
  gh pr edit: &edit [
    --title=, -t=, --body=, -b=, --body-file=, -F=, --add-label=, --remove-label=, --add-assignee=,
    --remove-assignee=, --add-reviewer=, --remove-reviewer=, --milestone=, -m=,
  ]
  gh pr comment: &comment [--body=, -b=, --body-file=, -F=]
  gh pr review: [--body=, -b=, --body-file=, -F=, --comment, -c]
  gh pr merge: [--subject=, -t=, --body=, -b=, --body-file=, -F=, --squash, -s, --merge, -m, --rebase, -r]
  gh pr close: [--comment=, -c=]
  gh issue create: *new-request
  gh issue edit: *edit
  gh issue comment: *comment
  gh issue close: [--comment=, -c=, --reason=, -r=]
  gh release create: [--title=, -t=, --notes=, -n=, --notes-file=, -F=, --generate-notes, --draft, -d]
  glab mr create: &new-merge-request [
    --title=, -t=, --description=, -d=, --fill, -f, --draft, --label=, -l=, --assignee=, -a=, --reviewer=,
    --milestone=, -m=, --target-branch=, -b=, --yes, -y, --no-editor,
  ]
  glab issue create: *new-merge-request
  glab mr note: &note [--message=, -m=]
  glab issue note: *note
  kubectl: &kubectl [--output=, -o=, --wait, --timeout=, --request-timeout=, --server-side, --field-manager=]
  oc: *kubectl
  helm: [--wait, --wait-for-jobs, --timeout=, --atomic, --description=, --output=, -o=]
  terraform: &terraform [-no-color, -input=, -compact-warnings, -lock-timeout=, -parallelism=]
  tofu: *terraform
  aws: [--output=, --query=, --no-cli-pager, --no-paginate, --only-show-errors, --color=]
  gcloud: [--format=, --verbosity=, -q, --async]
  az: [--output=, -o=, --query=, --only-show-errors, --no-wait]
  docker push: [-q]
  npm: &npm [--loglevel=, --no-fund, --no-audit, --provenance, --json]
  pnpm: *npm
  pip: &pip [-q, -v, --no-cache-dir, --disable-pip-version-check]
  pip3: *pip
  apt-get: &apt [-y, --yes, -q, -qq, --no-install-recommends]
  apt: *apt
  brew: [-q, -v]
  netlify: [--message=, -m=, --json]
  vercel: [--yes, -y, --no-wait]
  wrangler: [--commit-message=, --commit-hash=, --message=]
  curl: [
    -s, -S, -sS, -f, -fsS, -sSf, -sf, -fs, -i, --fail, --fail-with-body, --show-error, --include, --max-time=, -m=,
    --connect-timeout=, --retry=, --compressed,
  ]
  rsync: [-v, -q, -h, -z, --progress, --stats, --human-readable, --compress]
  scp: [-q, -C]
  ssh: [-q, -t, -T]
  rm: [-v]
  make: [-s, --no-print-directory]

# Flags whose values are arguments like any operand. A lone * at the end stands for them too.
arguments:
  kubectl: &cluster-arguments [
    -f=, --filename=, -k=, --kustomize=, -R, --recursive, -n=, --namespace=, -l=, --selector=, -c=, --container=,
    --replicas=, --image=, --port=, --type=, -p=, --patch=, --from-literal=, --from-file=, --for=, --overwrite,
    --ignore-not-found, -i, -t, -it,
  ]
  oc: *cluster-arguments
  helm: [
    -f=, --values=, --set=, --set-string=, --version=, -n=, --namespace=, --create-namespace, --install, -i,
    --reuse-values,
  ]
  npm: &package-arguments [-D, --save-dev, -E, --save-exact]
  pnpm: *package-arguments
  gh workflow run: [-f=, --raw-field=, --ref=, -r=]

# With one of these, a push may do more than its branches say. A push exception does not cover it.
beyond_a_plain_push: [-c, --config-env, --receive-pack, --exec, --repo, --mirror, --prune, --follow-tags, -o, --push-option]

# Other names of a subcommand, which an entry of ask or deny matches too.
aliases:
  npm install: [i, add, in, isntall]
  npm uninstall: [remove, rm, r, un, unlink]
  npm update: [up, upgrade]
  npm run: [run-script]
  npm test: [t]
  npm exec: [x]
  pnpm install: [i]
  pnpm remove: [rm, uninstall, un]
  pnpm update: [up, upgrade]
  bun install: [i]
  bun add: [a]
  bun remove: [rm]
  cargo remove: [rm]
  git add: [stage]
