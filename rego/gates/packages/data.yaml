tools:
  npm:
    endpoint: --registry
    harmless: [ci, test, run, view, ls, outdated]
    dry_run: [--list]
    external_write: [
      publish, pub, unpublish, deprecate, undeprecate, dist-tag add, dist-tag rm, dist-tag set, dist-tags add,
      owner add, owner rm, access set, access grant, access revoke, access public, access restricted, team create,
      team destroy, team add, team rm, org set, org rm, token create, token revoke, star, unstar, hook add, hook rm,
      hook update, profile set, profile enable-2fa, profile disable-2fa,
    ]
    out_of_scope: [login, adduser, logout, link, ln]
    when: &node
      "*":
        - class: out_of_scope
          does: changes the packages installed for every project
          with: [-g, --global, --location=global]
          also: [
            install, install-test, i, in, add, uninstall, un, remove, rm, r, update, up, upgrade, link, unlink, use,
          ]
      config set: &user-config
        - {class: out_of_scope, unless: [--location=project, -L=project, --local, --project, --site]}
      config delete: *user-config
      set: *user-config
      config get: &auth-setting [{class: secret_access, matching: '(?i)_auth|token|password'}]
      get: *auth-setting
  pnpm:
    endpoint: --registry
    external_write: [publish, unpublish, deprecate, dist-tag add, recursive publish]
    out_of_scope: [login, setup, self-update]
    when: *node
  yarn:
    external_write: [publish, npm publish, npm tag add, npm tag remove, tag add, tag remove, owner add, owner remove]
    out_of_scope: [global add, global remove, global upgrade, login, npm login]
    when:
      workspace: &workspace [{class: external_write, with: [publish], unless: [run]}]
      workspaces: *workspace
      config get: *auth-setting
  bun: {external_write: [publish], out_of_scope: [upgrade], when: *node}
  deno:
    external_write: [publish, deploy]
    out_of_scope: [upgrade]
    when: *node
  jsr: &publishes {external_write: [publish]}
  lerna:
    external_write: [publish]
    when:
      version: [{class: external_write, does: pushes the new version, unless: [--no-push, --no-git-tag-version]}]
  changeset: *publishes
  "@changesets/cli": *publishes
  rush: *publishes
  semantic-release: {external_write: ["*"], dry_run: [-d, --noop, --print], harmless: [changelog, generate-config]}
  release-it: {external_write: ["*"], dry_run: [-d, --release-version, --changelog]}
  release-please: {external_write: [release-pr, github-release, manifest-pr, manifest-release]}
  release-plz: {external_write: [release, release-pr]}
  np: {external_write: ["*"], dry_run: [--preview]}
  auto: {external_write: [shipit, release, canary, next, latest]}
  vsce: &extension {external_write: [publish, unpublish]}
  "@vscode/vsce": *extension
  ovsx: *extension
  web-ext: {external_write: [sign]}
  corepack: {out_of_scope: [enable, disable], when: {install: [{class: out_of_scope, with: [-g, --global]}]}}

  pip: &pip
    when:
      install: &system-site
        - class: out_of_scope
          does: changes the packages installed for every project
          with: [--user, --break-system-packages, --system]
      uninstall: *system-site
      config set: *user-config
  pip3: *pip
  pipx: {out_of_scope: [install, uninstall, upgrade, upgrade-all, uninstall-all, inject, reinstall, ensurepath]}
  uv:
    external_write: [publish]
    secret_access: [auth token]
    out_of_scope: [
      tool install, tool uninstall, tool upgrade, tool update-shell, self update, python install, python uninstall,
    ]
    when:
      pip install: *system-site
      pip uninstall: *system-site
      pip sync: *system-site
  twine: {external_write: [upload, register]}
  poetry: {external_write: [publish], out_of_scope: [self add, self update, self remove, python install]}
  pdm: *publishes
  hatch: *publishes
  flit: *publishes
  rye: {external_write: [publish], out_of_scope: [install, tools install]}
  maturin: {external_write: [publish, upload]}
  setup.py: {when: {"*": [{class: external_write, with: [upload, register]}]}}
  conda: &conda
    out_of_scope: [init]
    when:
      install: &into-environment [{class: out_of_scope, unless_into: [-p, --prefix]}]
      update: *into-environment
      remove: *into-environment
      env remove: *into-environment
  mamba: *conda
  micromamba: *conda
  anaconda: {external_write: [upload, remove]}
  pixi: {external_write: [upload], out_of_scope: [global install, global remove, global update, self-update]}

  go:
    harmless: [test, build, vet, run, mod, fmt, list]
    when:
      install: [{class: out_of_scope, does: installs a program outside the project, unless_into: [GOBIN], unless: [-n]}]
      env: [{class: out_of_scope, does: changes Go's settings for every project, with: [-w, -u]}]
  goreleaser:
    external_write: [publish, announce, continue]
    when:
      release: &releases
        - {class: external_write, unless: [--snapshot, --skip-publish], unless_matching: '--skip[= ]\S*publish'}
      "": *releases
  cargo:
    external_write: [publish, yank, workspaces publish, lambda deploy, shuttle deploy]
    out_of_scope: [uninstall, binstall, login, logout]
    when:
      install: [{class: out_of_scope, unless_into: [--root], unless: [--list]}]
      owner: [{class: external_write, with: [-a, --add, -r, --remove]}]
      release: [{class: external_write, with: [-x, --execute]}]
      sqlx database: [{class: destructive, with: [drop, reset]}]
  rustup:
    out_of_scope: [
      install, update, self, toolchain install, toolchain uninstall, toolchain remove, uninstall, component add,
      component remove, target add, target remove,
    ]
    when:
      default: [{class: out_of_scope, min_operands: 2}]
  gem:
    external_write: [push, yank]
    out_of_scope: [uninstall, update, cleanup, signin]
    when:
      install: [{class: out_of_scope, unless_into: [-i, --install-dir], unless: [--explain]}]
      owner: [{class: external_write, with: [-a, --add, -r, --remove]}]
  bundle:
    when:
      config: [{class: out_of_scope, with: [--global]}]
  composer: {out_of_scope: [global require, global remove, global update, self-update]}
  pecl: &installer {out_of_scope: [install, uninstall, remove, upgrade, update]}
  cpan: {out_of_scope: ["*"]}
  cpanm: {when: {"*": [{class: out_of_scope, unless_into: [-l, -L, --local-lib]}]}}
  luarocks: {external_write: [upload], when: {install: [{class: out_of_scope, unless_into: [--tree]}]}}
  mvn: &maven
    when:
      "*":
        - class: external_write
          matching: '(^| )(deploy(:\S+)?|site-deploy|release:(prepare|perform)|jib:build|docker:push|nexus-staging:\w+)( |$)'
          unless: [-DdryRun=true]
        - {class: destructive, with: ["flyway:clean", "liquibase:dropAll"]}
  mvnw: *maven
  gradle: &gradle
    dry_run: [-m]
    when:
      "*":
        - class: external_write
          matching: '(^|[ :])(publish\w*|jib|uploadArchives|closeAndRelease\w+|artifactoryPublish|appDistributionUpload\w+)( |$)'
          unless_matching: '^[^ ]*ToMavenLocal( |$)| publish\w*ToMavenLocal$'
        - {class: destructive, with: [flywayClean]}
  gradlew: *gradle
  sbt: {when: {"*": [{class: external_write, with: [publish, publishSigned, +publish, ci-release, sonatypeRelease]}]}}
  lein: {external_write: [deploy, release]}
  dotnet:
    external_write: [nuget push, nuget delete]
    destructive: [ef database drop]
    secret_access: [user-secrets list]
    when: *node
  nuget: {external_write: [push, delete]}
  mix:
    external_write: [hex.publish, hex.retire]
    destructive: [ecto.drop, ecto.reset]
    out_of_scope: [archive.install, escript.install]
  rebar3: {external_write: [hex publish]}
  gleam: *publishes
  dart: &dart {external_write: [pub publish], out_of_scope: [pub global activate]}
  flutter: *dart
  pod: {external_write: [trunk push, trunk delete, trunk deprecate, repo push]}
  swift: {external_write: [package-registry publish]}
  cabal: {external_write: [upload], out_of_scope: [install]}
  stack: {external_write: [upload], out_of_scope: [install]}
  conan: {external_write: [upload]}
  opam: {external_write: [publish], out_of_scope: [install, remove]}
  snapcraft: {external_write: [upload, push, release, promote]}
  dput: {external_write: ["*"], dry_run: [-s, --simulate]}
  jf: &artifactory {external_write: [rt upload, rt u, rt delete, rt del, rt build-publish, rt bp, rt move, rt copy]}
  jfrog: *artifactory
  cloudsmith: {remote: true}
  huggingface-cli: &hugging-face
    external_write: [upload, upload-large-folder, repo create, repo delete, repo-files delete]
    secret_access: [auth token]
  hf: *hugging-face
  ollama: {external_write: [push]}
  buf: {external_write: [push]}

  apt: &apt
    dry_run: [-s, --simulate, --just-print, --print-uris]
    out_of_scope: [
      install, reinstall, remove, purge, update, upgrade, full-upgrade, dist-upgrade, autoremove, autopurge,
      build-dep,
    ]
  apt-get: *apt
  aptitude: *apt
  nala: *apt
  add-apt-repository: &always {out_of_scope: ["*"]}
  apt-key: {out_of_scope: [add, del, adv]}
  dpkg: {when: {"*": [{class: out_of_scope, with: [-i, --install, -r, --remove, -P, --purge, --configure]}]}}
  dpkg-reconfigure: *always
  dnf: &dnf
    dry_run: [--dump, --assumeno]
    out_of_scope: [
      install, in, reinstall, remove, rm, erase, update, up, upgrade, dup, downgrade, autoremove, groupinstall,
      group install, addrepo, config-manager,
    ]
  yum: *dnf
  microdnf: *dnf
  zypper: *dnf
  rpm: {when: {"*": [{class: out_of_scope, with: [-i, -U, -e, --install, --upgrade, --erase, --import], unless: [-q]}]}}
  apk: {out_of_scope: [add, del, upgrade, update, fix], dry_run: [-s, --simulate]}
  pacman: &pacman
    when:
      "*": [{class: out_of_scope, matching: '(^| )(-S[yuw]*|-R\w*|-U\w*|--sync|--remove|--upgrade)( |$)'}]
  yay: *pacman
  paru: *pacman
  emerge: {out_of_scope: ["*"], dry_run: [-p, --pretend, -s, --search, --searchdesc]}
  pkg: {out_of_scope: [install, delete, remove, upgrade]}
  brew:
    dry_run: [-n]
    harmless: [services list, services info, bundle check, bundle list, bundle dump]
    destructive: [services stop, services kill]
    out_of_scope: [
      install, reinstall, uninstall, remove, rm, upgrade, update, link, unlink, untap, cleanup, autoremove, bundle,
      pin, up, ln, migrate, services start, services restart, services run, cask install,
    ]
    when:
      tap: [{class: out_of_scope, min_operands: 2}]
  port: *installer
  snap: {out_of_scope: [install, remove, refresh, revert, enable, disable, connect, set]}
  flatpak: *installer
  choco: {external_write: [push], out_of_scope: [install, uninstall, upgrade]}
  winget: *installer
  scoop: *installer
  mas: *installer
  softwareupdate: {when: {"*": [{class: out_of_scope, with: [-i, --install]}]}}
  nix-env: {when: {"*": [{class: out_of_scope, with: [-i, --install, -e, --uninstall, -u, --upgrade]}]}}
  nix: {out_of_scope: [profile install, profile add, profile remove, profile upgrade, profile rollback]}
  nix-collect-garbage: *always
  nixos-rebuild: {out_of_scope: [switch, boot, test]}
  home-manager: {out_of_scope: [switch]}
  cachix: {external_write: [push, deploy]}
  asdf: &versions
    dry_run: [--list, -l, --list-all]
    out_of_scope: [install, uninstall, rm, plugin add, alias default, default]
    when:
      global: [{class: out_of_scope, min_operands: 2}]
      use: [{class: out_of_scope, with: [-g, --global]}]
  nvm: *versions
  fnm: *versions
  pyenv: *versions
  rbenv: *versions
  volta: *versions
  sdk: *versions
  tfenv: *versions
  rvm: *versions
  nodenv: *versions
  goenv: *versions
  phpenv: *versions
  ghcup: *versions
  fvm: *versions
  perlbrew: *versions
  mise:
    out_of_scope: [self-update, implode]
    when:
      use: [{class: out_of_scope, with: [-g, --global]}]
  code: {when: {"*": [{class: out_of_scope, with: [--install-extension, --uninstall-extension]}]}}
