tools:
  terraform: &terraform
    harmless: [plan, validate, fmt]
    external_write: [
      apply, destroy, import, refresh, taint, untaint, force-unlock, state rm, state mv, state push,
      state replace-provider, workspace delete, run-all apply, run-all destroy, run apply, run destroy, apply-all,
      destroy-all, stack run apply, stack run destroy,
    ]
    destructive: [destroy, run-all destroy, destroy-all]
    secret_access: [state pull]
    out_of_scope: [login, logout]
    when:
      apply: [{class: destructive, with: [-destroy, --destroy]}]
      console: [{class: opaque, does: waits for input that passes no hook, reads_terminal: true}]
      init: [{class: external_write, does: moves the state, with: [-migrate-state, -force-copy]}]
      output:
        - {class: secret_access, does: prints sensitive outputs in the clear, with: [-json], max_operands: 1}
        - {class: secret_access, matching: '(?i)password|secret|token|private|_key( |$)|credential|kubeconfig'}
      show: [{class: secret_access, does: prints the state with its secrets, with: [-json], max_operands: 1}]
  tofu: *terraform
  opentofu: *terraform
  terragrunt: *terraform
  tf: *terraform
  terraspace: {external_write: [up, down, all up, all down]}
  atmos: {external_write: [terraform apply, terraform deploy, terraform destroy, helmfile apply]}
  pulumi:
    dry_run: [--preview-only]
    external_write: [
      up, update, destroy, down, refresh, import, cancel, watch, stack rm, stack import, stack rename, state delete,
      state move, state rename, state repair, state edit, stack init, policy enable, policy disable, state unprotect,
      env set, env rm, policy publish,
    ]
    destructive: [destroy, down]
    secret_access: [env open]
    out_of_scope: [plugin install]
    when:
      "*": [{class: secret_access, with: [--show-secrets]}]
  cdk: &cdk
    external_write: [deploy, destroy, bootstrap, import, watch, rollback, gc, refactor]
    destructive: [destroy]
  aws-cdk: *cdk
  cdktf: &cdktf {external_write: [deploy, apply, destroy, watch], destructive: [destroy]}
  cdktf-cli: *cdktf
  sam: {external_write: [deploy, delete, sync, publish, package, remote invoke, pipeline bootstrap]}
  serverless: &serverless {harmless: [invoke local, deploy list], external_write: [deploy, remove, rollback, invoke]}
  sls: *serverless
  sst: {external_write: [deploy, remove, dev, refresh, secret set, secret remove, secrets set], secret_access: [secret list]}
  chalice: {external_write: [deploy, delete, invoke]}
  zappa: {external_write: [deploy, update, undeploy, rollback, invoke, manage, schedule]}
  sceptre: {external_write: [launch, create, update, delete, execute]}
  rain: {external_write: [deploy, rm]}
  azd: {external_write: [up, down, deploy, provision], secret_access: [auth token, env get-values]}
  bicep: {external_write: [publish]}
  packer: {external_write: [build]}
  ansible-playbook:
    dry_run: [--check, -C, --syntax-check, --list-tasks, --list-hosts, --list-tags]
    external_write: ["*"]
  ansible:
    dry_run: [--check, -C, --list-hosts, -m=ping, -m=setup, -m=debug, -m=ansible.builtin.ping]
    external_write: ["*"]
  ansible-pull: {out_of_scope: ["*"], dry_run: [--check, --list-hosts]}
  ansible-galaxy: {external_write: [collection publish, role import, role delete]}
  salt: {external_write: ["*"], dry_run: [test=True, test.ping]}
  salt-call: {out_of_scope: ["*"], dry_run: [test=True]}
  puppet: {out_of_scope: [apply, agent], dry_run: [--noop]}
  chef-client: {out_of_scope: ["*"], dry_run: [-W, --why-run]}
  knife: {remote: true, external_write: [bootstrap]}
  pyinfra: {external_write: ["*"], dry_run: [--dry]}
  colmena: {external_write: [apply, exec]}
  nixops: {external_write: [deploy, destroy]}
  dnscontrol: {external_write: [push]}
  octodns-sync: {when: {"*": [{class: external_write, with: [--doit]}]}}
  cloud-nuke: {external_write: [aws, gcp]}
  aws-nuke: {when: {"*": [{class: external_write, with: [--no-dry-run]}]}}
  certbot: {harmless: [certificates], external_write: ["*"]}
