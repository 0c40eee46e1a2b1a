descriptions:
  unparsed: the text is not valid shell, so what it would run cannot be told
  dialect: this shell's language is not parsed
  program: the program is not known until it runs
  code: code would run that cannot be seen first
  download: downloaded or decoded code would run unread
  waiting: a program would wait for input that passes no hook
  limit: the command is past what gatepost will analyse

# Programs whose output is meant for eval, always or with one of these words.
set_up_programs: [
  ssh-agent, dircolors, keychain, lesspipe, dbus-launch, path_helper, register-python-argcomplete, resize,
  gimme, esbuild,
]
set_up_subcommands:
  pyenv: [init, virtualenv-init]
  rbenv: [init]
  nodenv: [init]
  goenv: [init]
  jenv: [init]
  plenv: [init]
  fnm: [env]
  mise: [activate, env, hook-env]
  rtx: [activate]
  direnv: [hook, export]
  devbox: [shellenv]
  conda: &conda [hook, shell.powershell, shell.bash, shell.zsh, shell.posix]
  mamba: *conda
  micromamba: *conda
  pixi: [shell-hook]
  poetry: [activate]
  pdm: [activate]
  uv: [generate-shell-completion]
  opam: [env]
  go: [env]
  luarocks: [path]
  minikube: [docker-env, podman-env]
  docker-machine: [env]
  gpg-agent: [--daemon]
  starship: [init]
  zoxide: [init]
  atuin: [init]
  oh-my-posh: [init]
  fzf: [--bash, --zsh]
  thefuck: [--alias]
