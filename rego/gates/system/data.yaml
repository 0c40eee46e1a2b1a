# Names that many unrelated processes share.
common_processes: [
  "", ".", ".*", "*", node, nodejs, npm, bun, deno, python, python2, python3, java, ruby, php, php-fpm, perl, go,
  dotnet, bash, sh, zsh, fish, ssh, sshd, tmux, screen, chrome, chromium, firefox, code, electron, docker, dockerd,
  containerd, postgres, mysqld, mongod, redis-server, nginx, apache2, httpd, systemd, init, xorg, claude, codex,
  gatepost, powershell, pwsh, cmd, explorer, msedge, svchost, conhost,
]

tools:
  mkfs: &formats
    when:
      "*":
        - {class: destructive, decision: deny, does: erases a disk, matching: '/dev/|\$'}
  mkfs.ext2: *formats
  mkfs.ext3: *formats
  mkfs.ext4: *formats
  mkfs.xfs: *formats
  mkfs.btrfs: *formats
  mkfs.vfat: *formats
  mkfs.fat: *formats
  mkfs.exfat: *formats
  mkfs.ntfs: *formats
  mkfs.f2fs: *formats
  mke2fs: *formats
  mkdosfs: *formats
  mkntfs: *formats
  mkswap: *formats
  newfs: *formats
  newfs_apfs: *formats
  newfs_hfs: *formats
  blkdiscard: *formats
  pvcreate: *formats
  pvremove: *formats
  wipefs:
    dry_run: [-n, --no-act]
    when:
      "*": [{class: destructive, decision: deny, does: erases a disk, with: [-a, --all, -o, --offset]}]
  fdisk: &partitions
    when:
      "*":
        - class: destructive
          decision: deny
          does: rewrites a disk's partitions
          matching: /dev/
          unless: [-l, --list, -d, --dump, -J, --json]
  sfdisk: *partitions
  cfdisk: *partitions
  gdisk: *partitions
  sgdisk:
    when:
      "*": [{class: destructive, decision: deny, with: [-Z, --zap-all, -z, --zap, -o, --clear, -d, --delete, -n, --new]}]
  parted:
    when:
      "*": [{class: destructive, decision: deny, matching: '/dev/.* (mklabel|mktable|mkpart|rm|resizepart)( |$)'}]
  diskutil:
    when:
      "*": [{class: destructive, decision: deny, matching: '(?i)(^| )(erase\w+|\w+erase|(zero|random|partition)disk|reformat|delete\w+) '}]
  cryptsetup: {when: {"*": [{class: destructive, decision: deny, with: [luksFormat, luksErase, erase]}]}}
  hdparm: {when: {"*": [{class: destructive, decision: deny, with: [--security-erase, --security-erase-enhanced]}]}}
  nvme: {when: {"*": [{class: destructive, decision: deny, with: [format, sanitize]}]}}
  badblocks: {when: {"*": [{class: destructive, decision: deny, with: [-w]}]}}
  mdadm: {when: {"*": [{class: destructive, decision: deny, with: [--zero-superblock, --create]}]}}
  lvremove: &destroys {destructive: ["*"]}
  vgremove: *destroys
  lvreduce: *destroys
  zfs: {destructive: [destroy, rollback]}
  zpool: {destructive: [destroy, labelclear]}
  btrfs: {destructive: [subvolume delete]}
  tmutil: {destructive: [delete, deletelocalsnapshots, thinlocalsnapshots], out_of_scope: [disable, restore]}
  lvm: {destructive: [lvremove, vgremove, pvremove]}
  trash-empty: *destroys

  shutdown: &stops
    when:
      "*": [{class: destructive, does: stops the machine, unless: [-c, --show]}]
  reboot: *stops
  halt: *stops
  poweroff: *stops
  init: &runlevel {destructive: ["0", "1", "6"]}
  telinit: *runlevel
  killall:
    when:
      "*": [{class: destructive, does: stops every process of that name, unless: [-l, --list, "-0"]}]
  killall5: *destroys
  kill:
    when:
      "*":
        - {class: destructive, does: stops every process that it can, matching: '^\S.* (-1|0)$|^0$', unless: ["-0", -l]}
        - {class: destructive, does: stops the machine's first process, matching: '(^| )1$', unless: ["-0", -l]}
  pkill: {}
  ps:
    when:
      "*":
        - {class: secret_access, does: shows the environment of processes, with: [e, eww, ew, auxe, auxeww, auxwwe, axeww, -E]}
  tmux: {destructive: [kill-server], secret_access: [show-environment, showenv]}
  loginctl: {destructive: [terminate-user, kill-user, terminate-session], out_of_scope: [enable-linger]}
  systemctl:
    secret_access: [show-environment]
    destructive: [
      stop, kill, freeze, halt, poweroff, reboot, soft-reboot, kexec, suspend, hibernate, hybrid-sleep, rescue,
      emergency, isolate, exit, switch-root, clean,
    ]
    out_of_scope: [
      start, restart, try-restart, reload, reload-or-restart, enable, disable, reenable, mask, unmask, link, edit,
      revert, daemon-reload, daemon-reexec, set-default, set-property, set-environment, unset-environment, preset,
      preset-all, add-wants, add-requires, try-reload-or-restart, default, thaw,
    ]
    when:
      disable: &now [{class: destructive, does: stops a service, with: [--now]}]
      mask: *now
  service: &service
    when:
      "*":
        - {class: destructive, does: stops a service, with: [stop]}
        - {class: out_of_scope, with: [start, restart, reload, force-reload]}
  rc-service: *service
  supervisorctl: {destructive: [stop, shutdown], out_of_scope: [start, restart, reload, update]}
  launchctl:
    destructive: [stop, kill, bootout, unload, remove, reboot]
    out_of_scope: [load, bootstrap, enable, disable, start, kickstart, submit, setenv, unsetenv, config]
  nginx: {when: {"*": [{class: destructive, does: stops a service, with: [-s=stop, -s=quit]}, {class: out_of_scope, with: [-s=reload]}]}}
  apachectl: *service
  journalctl: {when: {"*": [{class: destructive, with: [--vacuum-time, --vacuum-size, --vacuum-files]}]}}

  crontab:
    when:
      "*":
        - {class: out_of_scope, does: changes the scheduled jobs, unless: [-l]}
        - {class: destructive, does: deletes every scheduled job, with: [-r]}
  at: {out_of_scope: ["*"], dry_run: [-l, -c]}
  batch: &always {out_of_scope: ["*"]}
  atrm: *always
  systemd-run: *always
  useradd: *always
  adduser: *always
  usermod: *always
  userdel: &removes-account
    out_of_scope: ["*"]
    when:
      "*": [{class: destructive, with: [-r, --remove, --remove-home]}]
  deluser: *removes-account
  groupadd: *always
  groupmod: *always
  groupdel: *always
  gpasswd: *always
  passwd: {out_of_scope: ["*"], dry_run: [-S, --status]}
  chpasswd: *always
  chsh: {out_of_scope: ["*"], dry_run: [-l, --list-shells]}
  visudo: {out_of_scope: ["*"], dry_run: [-c]}
  mount: {when: {"*": [{class: out_of_scope, min_operands: 2}, {class: out_of_scope, with: [-a]}]}}
  umount: *always
  swapon: {when: {"*": [{class: out_of_scope, min_operands: 1}]}}
  swapoff: *always
  modprobe: {out_of_scope: ["*"], dry_run: [-n]}
  insmod: *always
  rmmod: *always
  sysctl: {when: {"*": [{class: out_of_scope, matching: '=|(^| )(-p|--system|--load)( |$)'}]}}
  setenforce: *always
  setcap: *always
  ldconfig: {out_of_scope: ["*"], dry_run: [-p, --print-cache]}
  update-alternatives: {when: {"*": [{class: out_of_scope, with: [--install, --set, --config, --remove, --auto]}]}}
  update-ca-certificates: *always
  update-grub: *always
  grub-install: *always
  update-rc.d: *always
  a2enmod: *always
  a2ensite: *always
  mkcert: {when: {"*": [{class: out_of_scope, with: [-install, -uninstall, --install]}]}}
  hostnamectl: &setter {when: {"*": [{class: out_of_scope, matching: '(^| )set-|^hostname \S'}]}}
  timedatectl: *setter
  localectl: *setter
  iptables: &firewall
    when:
      "*": [{class: out_of_scope, with: [-A, -I, -D, -F, -P, -X, -N, -R, --flush, --append, --insert, --delete, --policy]}]
  ip6tables: *firewall
  iptables-restore: *always
  nft: {out_of_scope: [add, insert, delete, flush, replace]}
  ufw: {out_of_scope: [enable, disable, allow, deny, reject, limit, delete, reset, default]}
  firewall-cmd: {when: {"*": [{class: out_of_scope, matching: '--(add|remove|set|reload)'}]}}
  pfctl: {when: {"*": [{class: out_of_scope, with: [-e, -d, -f, -F]}]}}
  ip: {when: {"*": [{class: out_of_scope, with: [add, del, delete, set, flush, replace, change]}]}}
  ifconfig: {when: {"*": [{class: out_of_scope, min_operands: 2}]}}
  nmcli:
    when:
      "*":
        - {class: out_of_scope, with: [add, modify, delete, up, down, "on", "off"]}
        - {class: secret_access, with: [--show-secrets, show-password]}
  networksetup: {when: {"*": [{class: out_of_scope, matching: '^-(set|create|remove|delete)'}]}}
  defaults: {out_of_scope: [write, delete, import]}
  gsettings: {out_of_scope: [set, reset]}
  dconf: {out_of_scope: [write, reset, load]}
  spctl: {when: {"*": [{class: out_of_scope, with: [--master-disable, --global-disable, --disable, --add, --remove]}]}}
  csrutil: {out_of_scope: [disable, enable]}
  pmset: {out_of_scope: ["*"], dry_run: [-g]}
  xcode-select: {when: {"*": [{class: out_of_scope, with: [--install, -s, --switch]}]}}
  chezmoi: {out_of_scope: [apply, update]}
  make:
    when:
      install:
        - {class: out_of_scope, matching: '(?i)(^| )prefix=/(usr|opt)'}
        - {class: out_of_scope, with: [PREFIX=/usr, PREFIX=/usr/local]}
  cmake: {when: {"*": [{class: out_of_scope, with: [--install], unless_into: [--prefix, DESTDIR]}]}}
  meson: {when: {install: [{class: out_of_scope, unless_into: [--destdir, DESTDIR]}]}}
  stow: {out_of_scope: ["*"], dry_run: [-n, --simulate]}
  ssh-keygen:
    when:
      "*": [{class: out_of_scope, does: changes the user's SSH files, with: [-t, -R, -p, -A], unless_into: [-f]}]
  ssh-add: {when: {"*": [{class: out_of_scope, does: unloads the user's keys, with: [-D, -d]}]}}
  route: {out_of_scope: [add, del, delete, change, flush]}
  dscl: {when: {"*": [{class: out_of_scope, with: [-create, -delete, -append, -passwd, create, delete, append, passwd]}]}}
  scutil: {when: {"*": [{class: out_of_scope, with: [--set]}]}}
