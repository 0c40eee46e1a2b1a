# All names here are in lower case.

# Within the project, only a name that starts or ends like these is looked at further.
suspect_prefixes: [
  ".", _netrc, id_, ssh_host_, secret, credential, client_secret, service, kubeconfig, sa-key, vault, token,
  firebase-adminsdk,
]
suspect_suffixes: [
  .env, .pem, key, .p12, .pfx, .p8, .jks, .keystore, .ppk, .kdbx, .keytab, .tfstate, .backup, kubeconfig, .ovpn, _rsa,
  _ed25519, _ecdsa, credentials.json, key.json, wp-config.php,
]

# A name with one of these words is a stand-in or the public half.
template_words: [example, examples, sample, template, tmpl, tpl, dist, defaults, schema, pub, enc, encrypted, sops]
code_suffixes: [.ts, .js, .mjs, .go, .py, .rb, .md, .html]

key_suffixes: [
  .pem, .key, .p12, .pfx, .p8, .jks, .keystore, .ppk, _rsa, _ed25519, _ecdsa, deploy_key, deploy-key, private_key,
]
public_pattern: '(^|[._-])(cert|certs|certificate|cacert|crt|chain|fullchain|ca|csr|dhparams?|public|pubkey|bundle|root)\.pem$|^(ca|public)[._-].*pem$|^public\.key$'

names: [
  .netrc, _netrc, .pgpass, .my.cnf, .git-credentials, .pypirc, .htpasswd, .vault-token, .vault_pass, .vault-password,
  .vault_pass.txt, .secrets, .s3cfg, .boto, .dockercfg, .terraformrc, .authinfo, .credentials.json, credentials,
  kubeconfig, kubeconfig.yaml, kubeconfig.yml, wp-config.php, secrets, token.json,
]
suffixes: [
  .tfstate, .tfstate.backup, .kdbx, .keytab, .kubeconfig, .ovpn, -credentials.json, _credentials.json, -key.json,
]
# These start the name of a file of settings.
stems: [
  secrets., secret.auto., secret.tfvars, credentials., client_secret, service-account., service_account.,
  service_account_key, service-account-key, serviceaccount.json, serviceaccountkey, firebase-adminsdk,
]

# Outside the project: folders whose contents are secret, but for public_names.
stores: [
  /.ssh/, /.aws/, /.gnupg/, /.kube/, /.azure/, /.oci/, /.password-store/, /.config/gcloud/, /.config/op/,
  /.config/sops/age/, /.local/share/keyrings/, /library/keychains/, /run/secrets/, /etc/ssl/private/, /etc/wireguard/,
  /.openclaw/credentials/, /.secrets/, /appdata/roaming/gcloud/, /microsoft/credentials/, /microsoft/protect/,
  /microsoft/usersecrets/, /system32/config/,
]
public_names: [
  known_hosts, known_hosts.old, authorized_keys, allowed_signers, pubring.kbx, gpg.conf, gpg-agent.conf, ca.crt,
]
store_files: [
  /github cli/hosts.yml,
  /.docker, /.docker/config.json, /containers/auth.json, /.npmrc, /.yarnrc.yml, /.config/gh, /gh/hosts.yml,
  /.config/hub, /glab-cli/config.yml, /.cargo/credentials.toml, /.m2/settings.xml, /.gradle/gradle.properties,
  /composer/auth.json, /.composer/auth.json, /pypoetry/auth.toml, /rclone/rclone.conf, /doctl/config.yaml,
  /hcloud/cli.toml, /.fly/config.yml, /netlify/config.json, /com.vercel.cli/auth.json, /.vercel/auth.json,
  /.wrangler/config/default.toml, /configstore/firebase-tools.json, /huggingface/token, /.databrickscfg,
  /.sentryclirc, /.msmtprc, /.mylogin.cnf, /stripe/config.toml, /helm/registry/config.json, /.codex/auth.json,
  /.gemini/oauth_creds.json, /opencode/auth.json, /github-copilot/hosts.json, /github-copilot/apps.json, /login data,
  /logins.json, /key4.db, /cookies.sqlite, /etc/shadow, /etc/gshadow, /etc/kubernetes/admin.conf, /k3s/k3s.yaml,
  /environ, /nuget/nuget.config, /argocd/config, /.doppler/.doppler.yaml, /.bundle/config,
]
# Below the home folder: a file that is named for a login, near the top of a hidden folder.
login_pattern: '^(\.local/(share|state)|\.[^/]+)/([^/]+/)?([^/]*[._-])?(tokens?|credentials?|creds|secrets?|auth|keys|api[_-]?key)(\.(json|ya?ml|toml|txt|ini|db))?$'

# Programs that use a secret file given to them, or only its name, and show nothing of it.
handlers: [
  ssh-add, ssh-keygen, direnv, dotenv, dotenvx, dotenv-linter, env-cmd, git, gitleaks, sops, mkcert, terraform, tofu,
  terragrunt, ansible-playbook, helm, docker-compose, uvicorn, gunicorn, hugo,
]
