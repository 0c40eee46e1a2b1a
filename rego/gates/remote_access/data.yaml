tools:
  ssh: &ssh
    passes_flags_on: true
    when:
      "*":
        - class: external_write
          does: runs commands on another machine
          min_operands: 1
          unless_matching: '^(-[vT]+ |-[io] \S+ )*git@[\w.-]+( -[vT]+)*$|^(-[a-zA-Z] \S+ |-[a-zA-Z]+ )*-(G|O|Q|f?Nf?L?) '
        - {class: external_write, does: opens this machine to another, with: [-R], matching: '^(\S+ )*-\w*R ?\d'}
  autossh: *ssh
  mosh: &always {external_write: ["*"]}
  sshpass: *always
  ssh-copy-id: {external_write: ["*"], dry_run: [-n]}
  pssh: *always
  parallel-ssh: *always
  pdsh: *always
  clush: *always
  tsh: {external_write: [ssh, scp]}
  scp: &copies
    when:
      "*": &uploads [{class: external_write, does: copies files to another machine, to_remote: true}]
  pscp: *copies
  rcp: *copies
  rsync:
    dry_run: [-n, --list-only]
    when:
      "*": *uploads
  unison: {when: {"*": [{class: external_write, matching: "ssh://"}]}}
  sftp:
    when:
      "*": [{class: external_write, does: can change files on another machine, unless_matching: '^(-\S+ )*\S+:\S+ [^-]\S*$'}]
  ftp: *always
  tftp: *always
  lftp: *always
  ncftpput: *always
  smbclient: {external_write: ["*"], dry_run: [-L]}
  rclone:
    dry_run: [-n]
    external_write: [bisync, rcat, link, dedupe, cleanup, settier, copyurl]
    secret_access: [config show, config dump, reveal]
    when:
      copy: *uploads
      copyto: *uploads
      sync: *uploads
      move: &any-remote [{class: external_write, matching: ' [\w.-]{2,}:'}]
      moveto: *any-remote
      mkdir: *any-remote
      touch: *any-remote
      rmdir: *any-remote
      rmdirs: *any-remote
      delete: &deletes [{class: external_write, matching: ' [\w.-]{2,}:'}, {class: destructive}]
      deletefile: *deletes
      purge: *deletes
  restic: {external_write: [backup, copy], destructive: [forget, prune, key remove], dry_run: [-n]}
  borg: {destructive: [delete, prune, recreate], dry_run: [-n], when: {create: [{class: external_write, matching: "ssh://|@"}]}}
  croc: {external_write: [send]}
  wormhole: {external_write: [send]}
  ffsend: {external_write: [upload]}
  pastebinit: *always
  nc: &netcat
    when:
      "*":
        - class: external_write
          does: sends data to another machine
          min_operands: 1
          unless: [-z, -l, --listen, -U]
        - {class: opaque, does: hands a program to the other end, with: [-e, -c, --exec, --sh-exec]}
  ncat: *netcat
  netcat: *netcat
  telnet: *netcat
  socat:
    when:
      "*":
        - class: external_write
          matching: '(?i)(tcp|udp|ssl|openssl)[46]?(-connect)?:'
        - {class: opaque, matching: '(?i)(^| )(exec|system):'}
  grpcurl:
    when:
      "*":
        - class: external_write
          with: [-d]
          unless_matching: '[./](Get|List|Check|Search)\w*$'
  websocat: &socket
    when:
      "*": [{class: external_write, matching: "wss?://"}]
  wscat: *socket
  nsupdate: *always
  ldapmodify: *always
  ldapadd: *always
  ldapdelete: *always
  ab:
    when:
      "*": [{class: external_write, with: [-p, -u]}]
  hey: &load-tester
    when:
      "*": [{class: external_write, matching: '(^| )(-m|--method)[ =](POST|PUT|PATCH|DELETE)'}]
  oha: *load-tester
  bombardier: *load-tester
