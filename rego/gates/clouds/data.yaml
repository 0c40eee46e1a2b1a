tools:
  aws:
    endpoint: --endpoint-url
    remote: strict
    groups: 1
    dry_run: [help, --generate-cli-skeleton]
    harmless: [
      s3 ls, s3 presign, logs start-query, logs stop-query, logs start-live-tail, sts decode-authorization-message,
      configure list, configure list-profiles, sso login, sso logout, history, iam generate-credential-report,
      iam generate-service-last-accessed-details,
    ]
    external_write: [s3 mv, s3 website, cloudformation package, sqs receive-message]
    secret_access: [
      secretsmanager get-secret-value, secretsmanager batch-get-secret-value, ecr get-login-password, ecr get-login,
      ecr get-authorization-token, ecr-public get-login-password, codeartifact get-authorization-token, eks get-token,
      sts get-session-token, sts get-federation-token, sts assume-role, sts assume-role-with-web-identity,
      sso get-role-credentials, configure export-credentials, kms decrypt, ec2 get-password-data,
      rds generate-db-auth-token, redshift get-cluster-credentials, iam create-access-key, acm export-certificate,
    ]
    out_of_scope: [configure set, configure import, configure sso, eks update-kubeconfig, codeartifact login]
    when:
      s3 cp: &uploads [{class: external_write, does: uploads files, to_remote: true}]
      s3 sync: *uploads
      s3 rm: [{class: external_write}, {class: destructive, with: [--recursive]}]
      s3 rb: [{class: external_write}, {class: destructive}]
      configure: [{class: out_of_scope, max_operands: 1}]
      athena start-query-execution: [{class: external_write, unless_matching: '(?i)--query-string[ =]\s*(select|show) '}]
      configure get: [{class: secret_access, matching: '(?i)secret|token|access_key'}]
      "*": [{class: secret_access, with: [--with-decryption, --include-value, --include-values]}]
  gcloud:
    remote: strict
    groups: 1
    harmless: [
      config get, config get-value, config list, config configurations list, components list, emulators, topic,
      beta emulators,
    ]
    out_of_scope: [
      config set, config unset, config configurations, components install, components update, components remove,
      auth login, auth revoke, auth activate-service-account, auth configure-docker, auth application-default login,
      container clusters get-credentials, init,
    ]
    external_write: [
      functions call, builds submit, compute ssh, compute disks snapshot, sql connect, sql export, firestore export,
    ]
    when:
      storage cp: *uploads
      storage rsync: *uploads
      compute scp: *uploads
      "*":
        - class: secret_access
          with: [print-access-token, print-identity-token, print-refresh-token, config-helper, get-key-string, decrypt]
        - {class: secret_access, with: [secrets], also: [access]}
        - {class: secret_access, with: [service-accounts], also: [keys], matching: ' keys create '}
  gsutil:
    remote: true
    harmless: [hash, signurl]
    external_write: [mv, setmeta, compose, rewrite, acl ch, iam ch, defacl ch, label ch]
    when:
      cp: *uploads
      rsync: [{class: external_write, does: uploads files, to_remote: true, unless: [-n]}]
  bq:
    remote: true
    external_write: [load, extract]
    when:
      query:
        - {class: external_write, matching: '(?i)(^|[ ;])(insert into|update \S+ set|delete from|merge |truncate |drop |create |alter )|--destination_table'}
  az:
    remote: strict
    groups: 1
    dry_run: [--list]
    harmless: [
      account set, bicep build, login, logout, acr login, find, deployment group what-if, deployment sub what-if,
      aks browse, storage blob url, interactive,
    ]
    external_write: [acr build, acr run, pipelines run, redis export, sql db export, vm run-command invoke]
    secret_access: [
      account get-access-token, keyvault secret show, keyvault secret download, keyvault key download,
      keyvault certificate download, acr credential show, ad sp create-for-rbac, ad sp credential reset,
      webapp config appsettings list, functionapp config appsettings list, webapp config connection-string list,
      staticwebapp secrets list, containerapp secret show,
    ]
    out_of_scope: [aks get-credentials, aks install-cli, bicep install, extension add, config set, upgrade]
    when:
      rest: [{class: external_write, matching: '(?i)(-m|--method)[= ](post|put|patch|delete)'}]
      "*":
        - class: secret_access
          with: [
            list-keys, show-connection-string, list-connection-strings, list-publishing-credentials,
            list-publishing-profiles, generate-sas, --expose-token, --show-values,
          ]
        - {class: secret_access, with: [keys], also: [list]}
  azcopy:
    external_write: [remove, rm, make, set-properties]
    when: {copy: *uploads, cp: *uploads, sync: *uploads}
  s3cmd: &buckets
    remote: true
    external_write: [setacl, setpolicy, delpolicy]
    when: {sync: *uploads, cp: *uploads}
  s5cmd: *buckets
  b2: *buckets
  mc:
    remote: true
    external_write: [mirror, pipe, admin service]
    when:
      cp: [{class: external_write, does: uploads files, unless_matching: ' [./]\S*$'}]
  doctl:
    remote: true
    secret_access: [auth token, databases connection, kubernetes cluster kubeconfig show, registry docker-config]
    external_write: [compute droplet-action]
    harmless: [compute droplet-action get]
    out_of_scope: [auth init, kubernetes cluster kubeconfig save]
  hcloud: &remote {remote: true}
  linode-cli: *remote
  vultr-cli: *remote
  scw: *remote
  civo: *remote
  exo: *remote
  upctl: *remote
  ovhcloud: *remote
  oci: {remote: true, secret_access: [secrets secret-bundle get]}
  ibmcloud: {remote: true, secret_access: [iam oauth-tokens]}
  aliyun: *remote
  yc: *remote
  openstack: {remote: true, secret_access: [token issue]}
  govc: *remote
  flarectl: *remote
  cli53: *remote
  cloudflared:
    external_write: [tunnel create, tunnel delete, tunnel route]
    secret_access: [tunnel token, access token]
    out_of_scope: [service install]
  databricks: {remote: true, secret_access: [auth token, secrets get-secret], external_write: [bundle run]}
  confluent: {remote: true, external_write: [kafka topic produce]}
  aws-vault: {secret_access: [export, login], out_of_scope: [add, remove, rotate]}
  copilot:
    external_write: [
      deploy, app init, app delete, env init, env deploy, env delete, svc deploy, svc delete, svc exec, job deploy,
      job run, job delete, task run, pipeline deploy, secret init,
    ]
  func: {external_write: [azure functionapp publish, deploy]}
  bosh: *remote
  dbx: *remote
  apigeecli: *remote
  eb: {remote: true, harmless: [init, use, local], external_write: [setenv, clone], secret_access: [printenv]}
  amplify: {external_write: [push, publish, delete, env remove]}
  ampx: {external_write: [sandbox, pipeline-deploy]}
