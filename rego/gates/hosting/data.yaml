tools:
  hugo: {external_write: [deploy]}
  mkdocs: {external_write: [gh-deploy]}
  mike: {when: {"*": [{class: external_write, with: [-p, --push]}]}}
  ghp-import: {when: {"*": [{class: external_write, with: [-p, --push]}]}}
  hexo:
    external_write: [deploy, d]
    when: {"*": [{class: external_write, with: [-d, --deploy]}]}
  docusaurus: &deploys {external_write: [deploy]}
  quarto: {external_write: [publish]}
  gh-pages: {external_write: ["*"], dry_run: [-n, --no-push]}
  surge: {external_write: ["*"], harmless: [list, whoami, login], secret_access: [token]}
  vercel: &vercel
    remote: true
    harmless: [dev, build, link, login, init, switch, inspect, logs]
    secret_access: [env pull]
    when:
      "": [{class: external_write, does: deploys the project, unless: [-v]}]
      alias: [{class: external_write, min_operands: 3, unless: [ls, list]}]
      "*":
        - class: external_write
          does: deploys the project
          matching: '^((--prod|--yes|-y) )*(\.|\./\S*|public|dist|build|out)/?( |$)|(^| )--(prod|prebuilt)( |$)'
          unless: [build, ls, list, pull, deploy, logs, inspect]
        - class: external_write
          does: deploys the project
          matching: '^(-\S+( [^- ]\S*)? )*(--token|-t|--scope|-S|--cwd|--regions|--target|--name|-e|--env|-b) \S+( -\S+)*$'
  vc: *vercel
  now: *vercel
  netlify: &netlify
    remote: true
    harmless: [
      dev, build, serve, link, unlink, login, "functions:serve", "functions:create", "functions:invoke", "dev:exec", "logs:deploy",
    ]
    external_write: ["env:clone"]
    secret_access: ["env:get"]
    when:
      "env:list": [{class: secret_access, with: [--plain, --json]}]
      api: [{class: external_write, unless_matching: 'api (get|list|show|search|--list)'}]
  netlify-cli: *netlify
  ntl: *netlify
  wrangler:
    remote: true
    dry_run: [--local]
    harmless: [dev, pages dev, init, types, login, d1 migrations create, d1 export, pages functions build]
    secret_access: [auth token]
    when:
      d1 execute:
        - class: external_write
          with: [--remote]
          matching: '(?i)--file|\b(insert|update|delete|drop|create|alter|replace) '
        - {class: destructive, matching: '(?i)\bdrop table '}
      d1 migrations apply: [{class: external_write, with: [--remote]}]
  fly: &fly
    remote: true
    harmless: [auth login, proxy, config save, config show, config validate, agent]
    external_write: [scale count, scale vm, scale memory, ssh console, ssh sftp, console, machine run, machine clone]
    secret_access: [auth token, tokens create]
  flyctl: *fly
  heroku:
    remote: true
    harmless: [local, login, "git:remote", "git:clone", releases, "pg:backups", "pg:backups:download"]
    external_write: [
      run, "maintenance:on", "maintenance:off", "ps:scale", "ps:type", "container:release", "run:detached",
      "pg:reset", "apps:destroy",
    ]
    destructive: ["pg:reset", "apps:destroy"]
    secret_access: [config, "config:get", "auth:token", "pg:credentials:url", "redis:credentials"]
    when:
      "pg:psql": &sql-writes
        - {class: external_write, unless_matching: '(?i) (select|show|explain|\\d)[^;]*;?( -.*)?$'}
  firebase: &firebase
    remote: true
    harmless: [serve, init, use, login, "emulators:start", "emulators:exec", "emulators:export", "functions:shell"]
    external_write: ["hosting:clone", "appdistribution:distribute"]
    secret_access: ["functions:secrets:access", "functions:config:get", "login:ci", "auth:export"]
  firebase-tools: *firebase
  supabase:
    harmless: [start, status]
    external_write: [
      functions deploy, functions delete, secrets set, secrets unset, projects create, projects delete,
      branches create, branches delete, config push, migration repair, storage rm, storage mv, domains create,
    ]
    destructive: [db reset]
    secret_access: [projects api-keys]
    when:
      db push: [{class: external_write, unless: [--local]}]
      db reset: &linked [{class: external_write, with: [--linked, --db-url]}]
      migration up: *linked
      stop: [{class: destructive, does: deletes the local data, with: [--no-backup]}]
      storage cp: [{class: external_write, to_remote: true}]
  railway:
    remote: true
    harmless: [run, shell, link, login]
    when:
      variables: [{class: external_write, with: [--set, set, delete]}, {class: secret_access, unless: [--set, set, delete]}]
  render: {remote: true, harmless: [workspace set]}
  koyeb: &remote {remote: true}
  northflank: *remote
  scalingo: *remote
  clever: *remote
  platform: *remote
  upsun: *remote
  terminus: *remote
  dokku: *remote
  caprover: *remote
  coolify: *remote
  cf: {remote: true, external_write: [restage], secret_access: [oauth-token, env]}
  deployctl: *remote
  fastly: {remote: true, harmless: [compute build, compute serve, compute init], secret_access: [profile token]}
  akamai: *remote
  swa: *deploys
  convex: {external_write: [deploy, dev, import, env set, env remove], secret_access: [env get, env list]}
  kamal:
    remote: true
    harmless: [init, config, lock status]
    external_write: [setup, app boot, accessory boot, proxy boot, build deliver]
    secret_access: [secrets print, secrets fetch]
  cap: {when: {"*": [{class: external_write, matching: '(^| )deploy(:(rollback|restart|migrate|cleanup))?( |$)'}]}}
  mina: *deploys
  dep: {external_write: [deploy, rollback, run]}
  fab: {external_write: ["*"], dry_run: [-l, --list]}
  pm2: {external_write: [deploy], destructive: [kill, delete all, stop all], out_of_scope: [startup]}
  modal: {external_write: [deploy, run, app stop, secret create, volume put, volume rm, volume delete]}
  eas: &expo
    remote: true
    harmless: [login, init, "build:configure", "update:configure"]
    when:
      build: [{class: external_write, unless: [--local]}]
  eas-cli: *expo
  expo: {external_write: [publish, upload]}
  fastlane:
    when:
      "*": [{class: external_write, with: [deliver, pilot, supply, release, beta, deploy, upload_to_testflight, nuke]}]
  shopify:
    external_write: [theme push, theme publish, theme delete, theme share, app deploy, app release, hydrogen deploy]
  clasp: {external_write: [push, deploy, undeploy]}
  sanity: {external_write: [deploy, undeploy, dataset delete, dataset import, documents create, documents delete]}
  contentful: *remote
  algolia: *remote
  chromatic: {external_write: ["*"]}
  crowdin: {external_write: [upload, push]}
  tx: {external_write: [push, delete]}
  butler: {external_write: [push]}
  neocities: {external_write: [push, upload, delete]}
  ipfs: {external_write: [name publish, pin remote add]}
  ngrok: {external_write: [http, tcp, tls, start]}
  sentry-cli: {remote: true, harmless: [sourcemaps inject, releases propose-version]}
  datadog-ci: *remote
  stripe:
    remote: true
    harmless: [listen, login, samples]
    external_write: [post, fixtures]
    when:
      config: [{class: secret_access, with: [--list]}]
  twilio: *remote
  resend: *remote
  pd: *remote
  newrelic: *remote
  ldcli: *remote
  zapier: *remote
  kaggle: *remote
  gdrive: *remote
  asciinema: {external_write: [upload]}
  deck: {remote: true}
  zrok: {external_write: [share]}
  auth0:
    remote: true
    when:
      api: [{class: external_write, with: [-d, --data, post, put, patch, delete]}]
  sf: {remote: true, secret_access: [org display]}
  pscale: {remote: true, harmless: [connect], secret_access: [password create]}
  neon: &neon {remote: true, secret_access: [connection-string, cs]}
  neonctl: *neon
  turso:
    remote: true
    harmless: [dev]
    secret_access: [auth token, db tokens create]
    when:
      db shell: *sql-writes
  upstash: *remote
  tailscale: {external_write: [funnel, ssh, file cp], out_of_scope: [up, down, set, logout], harmless: [funnel status]}
  forge: {when: {"*": [{class: external_write, with: [--broadcast, deploy]}]}}
  cast: {external_write: [send, publish]}

  mail: &sends {external_write: ["*"]}
  mailx: *sends
  s-nail: *sends
  sendmail: {external_write: ["*"], dry_run: [-bp, -bv]}
  sendemail: *sends
  msmtp: {external_write: ["*"], dry_run: [-P, --pretend, -S, --serverinfo]}
  ssmtp: *sends
  mutt: {external_write: ["*"], dry_run: [-v]}
  neomutt: {external_write: ["*"], dry_run: [-v]}
  swaks: {external_write: ["*"], dry_run: [--dump-mail]}
  himalaya: *remote
  slack: *remote
  slackcat: *sends
  slack-cli: *remote
  telegram-send: *sends
  signal-cli: *remote
  apprise: *sends
  ntfy: {external_write: [publish, pub, send, trigger]}
  toot: {external_write: [post, delete, follow, upload]}
  mosquitto_pub: {external_write: ["*"]}
