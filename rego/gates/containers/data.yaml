# Subcommands that change something on the Docker host.
acts: [run, up, down, rm, rmi, remove, prune, stop, restart, kill, exec, start, create, cp, pause, update, rename, load]

tools:
  docker: &docker
    harmless: [ps, images, logs, pull]
    external_write: [
      manifest push, compose push, compose publish, config create, config rm, trust revoke,
      plugin push, trust sign, buildx imagetools create, stack deploy, stack rm, service create, service update,
      service rm, service scale, service rollback, secret create, secret rm, node rm, node update, node promote,
      node demote, swarm update,
    ]
    destructive: [
      volume rm, volume remove, volume prune, system prune, container prune, system reset, machine rm, machine reset,
      swarm leave,
    ]
    secret_access: [swarm join-token, swarm unlock-key]
    out_of_scope: [login, logout, plugin install, swarm init, swarm join]
    when:
      push: &always [{class: external_write}]
      image push: *always
      inspect: [{class: secret_access, does: shows the container's environment, with: [-f, --format], matching: '\.Config\.Env'}]
      build: &pushes
        - class: external_write
          does: pushes the image
          with: [--push, -o, --output, --cache-to, --set]
          matching: ' --push(=true)?( |$)|( -o|output|cache-to)[ =]type=registry|push=true'
      buildx: *pushes
      bake: *pushes
      compose build: *pushes
      compose down: &removes-volumes [{class: destructive, does: removes volumes with their data, with: [-v, --volumes]}]
      compose rm: *removes-volumes
      compose up: &renews [{class: destructive, does: discards anonymous volumes, with: [-V, --renew-anon-volumes]}]
      rm: &removes
        - {class: destructive, does: removes volumes with their data, with: [-v, --volumes]}
        - &wholesale {class: destructive, does: acts on containers wholesale, with: [--all, -a]}
      container rm: *removes
      container kill: [*wholesale]
      container stop: [*wholesale]
      kill: [*wholesale]
      stop: [*wholesale]
      run:
        - class: out_of_scope
          does: gives the container the whole machine
          with: [--privileged, -v, --volume, --mount]
          matching: ' --privileged( |$)| (-v|--volume)[= ]?/(etc|root|home)?:\S*[^o]( |$)|(source|src)=/,'
  podman: *docker
  nerdctl: *docker
  finch: *docker
  docker-compose: &compose
    external_write: [push]
    when: {down: *removes-volumes, rm: *removes-volumes, up: *renews, build: *pushes}
  podman-compose: *compose
  docker-credential-desktop: &helper {secret_access: [get]}
  docker-credential-osxkeychain: *helper
  docker-credential-ecr-login: *helper
  docker-credential-gcloud: *helper
  docker-credential-pass: *helper
  buildah: {external_write: [push, manifest push]}
  buildctl: {when: {build: *pushes}}
  depot: {when: {build: *pushes, bake: *pushes}}
  earthly: {when: {"*": [{class: external_write, with: [--push]}]}}
  pack: {when: {"*": [{class: external_write, with: [--publish]}]}}
  skopeo:
    external_write: [delete, sync]
    when:
      copy: [{class: external_write, matching: ' docker://\S+( -\S+)*$'}]
  crane: &crane
    external_write: [push, copy, cp, delete, tag, mutate, append, rebase, flatten, index append]
    secret_access: [auth get, auth token]
  gcrane: *crane
  regctl: {external_write: [image copy, image delete, image import, tag delete, tag rm, manifest delete, artifact put]}
  oras: {external_write: [push, attach, cp, copy, tag, manifest push, manifest delete, blob push, blob delete]}
  cosign: {external_write: [sign, attest, attach, copy, upload, clean]}
  ko:
    external_write: [apply, create, delete, run]
    when:
      build: &unless-local [{class: external_write, unless: [-L, --local, --push=false, KO_DOCKER_REPO=ko.local]}]
      publish: *unless-local
      resolve: *unless-local
  vagrant:
    external_write: [cloud publish, push]
    destructive: [destroy, snapshot delete, snapshot restore]
    out_of_scope: [plugin install]
  colima: &machine {destructive: [delete, purge, destroy, rm, remove]}
  limactl: *machine
  multipass: *machine
  lxc: *machine
  incus: *machine
  minikube: *machine
  kind: *machine
  k3d: {destructive: [cluster delete]}
  virsh: {destructive: [destroy, undefine, vol-delete, vol-wipe, pool-delete, pool-destroy, shutdown]}
  vboxmanage: {destructive: [unregistervm, closemedium]}
  wsl: {when: {"*": [{class: destructive, with: [--unregister, --shutdown]}]}}
