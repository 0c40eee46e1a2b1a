tools:
  vault: &vault
    remote: true
    harmless: [server, agent, kv metadata get, token capabilities]
    external_write: [
      write, operator seal, operator unseal, operator init, operator rekey, seal, secrets tune, policy write,
    ]
    secret_access: [read, kv get, unwrap, print token, token create, token lookup, login]
  bao: *vault
  op:
    remote: true
    harmless: [signin, signout]
    secret_access: [read, inject, item get, document get, get item, get document]
    when:
      run: [{class: secret_access, with: [--no-masking]}]
  bw: {remote: true, harmless: [sync, lock], secret_access: [get, list items, export, unlock]}
  bws: {remote: true, harmless: [run], secret_access: [secret get, secret list]}
  rbw: {secret_access: [get, code]}
  lpass: {remote: true, secret_access: [show, export]}
  keepassxc-cli: {secret_access: [show, export, clip]}
  pass: &pass
    harmless: ["", ls, list, find, search, git status, git log]
    external_write: [git push, sync]
    destructive: [rm, remove, delete]
    out_of_scope: [insert, add, generate, edit, init, mv, cp]
    when:
      "*": [{class: secret_access, unless: [insert, add, generate, edit, init, mv, cp, rm, remove, delete, git, sync]}]
  gopass: *pass
  passage: *pass
  doppler:
    harmless: [run, setup]
    external_write: [
      secrets set, secrets delete, secrets upload, projects create, projects delete, configs delete,
      environments create, environments delete,
    ]
    secret_access: [configure get token, configs tokens create]
    when:
      secrets: &lists-values [{class: secret_access, unless: [--only-names, set, delete, upload]}]
  infisical:
    external_write: [secrets set, secrets delete]
    secret_access: [export]
    when:
      secrets: *lists-values
  chamber: {external_write: [write, delete, import], secret_access: [read, export, env]}
  berglas: {remote: true, secret_access: [access]}
  akeyless: {remote: true, secret_access: [get-secret-value]}
  credstash: {remote: true, secret_access: [get, getall]}
  conjur: {remote: true, secret_access: [variable get]}
  teller: {secret_access: [show, env, sh, export]}
  envchain: {when: {"*": [{class: secret_access, with: [-v, --show-value]}]}}
  dotenvx: {secret_access: [get, decrypt, keypair]}
  dotenv:
    secret_access: [get, list]
    when:
      "*": [{class: secret_access, does: prints a value from an environment file, with: [-p]}]
  direnv: {secret_access: [dump]}
  sops:
    secret_access: [decrypt]
    when: &decrypts
      "*": [{class: secret_access, does: decrypts a secret, with: [-d, --decrypt]}]
  age: {when: *decrypts}
  rage: {when: *decrypts}
  ejson: {secret_access: [decrypt]}
  ansible-vault: {secret_access: [view, decrypt, edit]}
  git-secret: {secret_access: [reveal, cat]}
  kubeseal: {when: {"*": [{class: secret_access, with: [--recovery-unseal]}]}}
  systemd-creds: {secret_access: [decrypt, cat]}
  gpg: &gpg
    when:
      "*":
        - {class: secret_access, with: [-d, --decrypt, --export-secret-keys, --export-secret-key, --export-secret-subkeys]}
        - {class: destructive, with: [--delete-secret-keys, --delete-secret-key, --delete-secret-and-public-key]}
        - {class: external_write, with: [--send-keys, --send-key]}
  gpg2: *gpg
  security:
    secret_access: [dump-keychain, export]
    destructive: [delete-keychain, delete-generic-password, delete-internet-password, delete-identity]
    out_of_scope: [
      add-generic-password, add-internet-password, add-trusted-cert, import, unlock-keychain, create-keychain,
      delete-certificate, remove-trusted-cert, set-keychain-password,
    ]
    when:
      find-generic-password: &shows [{class: secret_access, with: [-w, -g]}]
      find-internet-password: *shows
  secret-tool: {secret_access: [lookup, search], out_of_scope: [store, clear]}
  keyring: {secret_access: [get], out_of_scope: [set, del]}
  kwallet-query: {secret_access: ["*"]}
  keyctl: {secret_access: [read, print, pipe]}
  getent: {secret_access: [shadow, gshadow]}
  wg: {secret_access: [showconf]}
