tools:
  kubectl: &kubectl
    harmless: [describe, logs, diff, top, explain, auth can-i, rollout status, rollout history, apply view-last-applied]
    dry_run: [--local, --list]
    external_write: [
      apply, create, delete, edit, patch, replace, scale, autoscale, set, label, annotate, expose, run, exec, attach,
      debug, cordon, uncordon, drain, taint, rollout, certificate, auth reconcile, argo rollouts promote,
      argo rollouts abort, new-app, new-project, start-build, rsh, adm,
    ]
    secret_access: [create token, view-secret, extract]
    out_of_scope: [
      config set, config set-credentials, config set-cluster, config unset, config delete-context,
      config delete-cluster, config delete-user, krew install,
    ]
    when:
      get:
        - class: secret_access
          does: prints the contents of a Secret
          matching: '(?i)(^|[ ,])secrets?([ ,/.]|$)|/secrets(/|$)'
          with: [-o, --output, --template, --raw]
          unless: [-o=name, -o=wide, --output=name, --output=wide, -n=secrets, --namespace=secrets]
          unless_matching: 'jsonpath=\{\.(items\[\*\]\.)?metadata\.name\}( |$)'
      config view: [{class: secret_access, with: [--raw, --flatten]}]
      whoami: [{class: secret_access, with: [-t, --show-token]}]
      cp: &uploads [{class: external_write, to_remote: true}, {class: external_write, matching: ' [\w-]+/[\w.-]+:\S+( -.*)?$'}]
      rsync: *uploads
  oc: *kubectl
  k: *kubectl
  kubecolor: *kubectl
  microk8s.kubectl: *kubectl
  helm:
    external_write: [
      install, upgrade, uninstall, delete, del, un, rollback, push, cm-push, test, secrets upgrade, s3 push,
    ]
    secret_access: [secrets view, secrets decrypt]
    out_of_scope: [plugin install, plugin uninstall, registry login]
  helmfile: {external_write: [apply, sync, destroy, delete, test]}
  kubeadm:
    external_write: [upgrade apply, token create, token delete]
    destructive: [reset]
    secret_access: [token list]
    out_of_scope: [init, join]
  argocd: {remote: true, harmless: [login, context], secret_access: [account generate-token, admin initial-password]}
  argo: {remote: true, harmless: [lint], external_write: [resubmit], secret_access: [auth token]}
  flux:
    dry_run: [--export]
    external_write: [bootstrap, create, delete, install, uninstall, reconcile, suspend, resume, push, tag]
  skaffold: {external_write: [run, deploy, delete, dev, apply], when: {build: [{class: external_write, with: [--push]}]}}
  tilt: {external_write: [up, down, ci]}
  devspace: {external_write: [deploy, purge, dev]}
  garden: {external_write: [deploy, cleanup, publish]}
  okteto: {external_write: [deploy, destroy, up]}
  werf: {external_write: [converge, dismiss, cleanup, purge]}
  kapp: {external_write: [deploy, delete], dry_run: [--diff-run]}
  kpt: {external_write: [live apply, live destroy]}
  tk: {external_write: [apply, delete, prune]}
  timoni: {external_write: [apply, delete, bundle apply, mod push]}
  istioctl: {external_write: [install, uninstall, upgrade, tag set, waypoint apply]}
  cilium: &remote {remote: true}
  velero: {remote: true, harmless: [backup logs, restore logs]}
  kompose: {external_write: [up, down]}
  fluxctl: *remote
  k3s: {secret_access: [token list, token create]}
  eksctl: *remote
  kops: *remote
  kn: *remote
  tkn: *remote
  rancher: *remote
  talosctl: *remote
  clusterctl: *remote
  vcluster: *remote
  cmctl: *remote
  nomad: {remote: true, harmless: [agent, fmt, job init], external_write: [run, job run, system gc]}
  consul: {remote: true, harmless: [agent]}
  etcdctl: {remote: true}
