# For the cmdlets that the table does not list.
verbs:
  - class: destructive
    does: can remove or stop something outside the project
    verbs: [remove, clear, reset, stop, suspend, dismount, restore, resize]
  - class: out_of_scope
    does: changes this machine outside the project
    verbs: [
      add, block, checkpoint, disable, enable, grant, initialize, install, mount, move, new, optimize, register,
      rename, repair, restart, resume, revoke, set, unblock, uninstall, unregister, update,
    ]
  - class: external_write
    does: changes state off this machine
    verbs: [deploy, publish, push, send, submit, unpublish]

# A cmdlet acts elsewhere if it is one of a service's, or if one of these flags names another machine.
service_cmdlets: >-
  ^\w+-(ad(user|group|computer|account|object|org)|pnp|spo(site|user|tenant)|mailbox|distributiongroup|transportrule|team($|user|channel)|entra|msol)
machine_flags: [--computername, --cimsession, --sqlinstance, --serverinstance]
this_machine: '(?i)^(\.|localhost|127\.0\.0\.1|\(local\w*\)|\$(env:)?computername)([\\,:]|$)'

# Switches take any letter case, and Git Bash writes them with two slashes.
tools:
  reg:
    when:
      "*":
        - {class: out_of_scope, does: changes the registry, matching: '(?i)^(add|import|copy|restore|load|unload) '}
        - {class: destructive, does: deletes from the registry, matching: '(?i)^delete '}
        - class: destructive
          decision: deny
          does: would wreck the registry
          matching: '(?i)^delete hk\w+(\\(software(\\(microsoft|classes))?|system(\\currentcontrolset)?|sam))?\\?( /+f)?$'
        - class: secret_access
          does: shows the machine's password hashes
          matching: '(?i)^(save|export|query) (hklm|hkey_local_machine)\\(sam|security)\b|^save \w+\\system\b'
  regedit: &always {out_of_scope: ["*"]}
  regsvr32: *always
  setx: *always
  msiexec: *always
  assoc: &assigns {when: {"*": [{class: out_of_scope, matching: "="}]}}
  ftype: *assigns
  schtasks: {when: {"*": [{class: out_of_scope, matching: '(?i)[/-](create|change|delete|run|end)\b'}]}}
  sc:
    when:
      "*":
        - {class: destructive, does: stops or removes a service, matching: '(?i)^(\\\\\S+ )?(stop|delete|pause) '}
        - {class: out_of_scope, matching: '(?i)^(\\\\\S+ )?(start|create|config|failure|sdset) '}
  net:
    when:
      "*":
        - {class: destructive, does: stops a service, matching: '(?i)^stop '}
        - {class: destructive, does: removes an account, matching: '(?i)^user .*/del'}
        - {class: out_of_scope, matching: '(?i)^start \S|/(add|del|active)|^user \S+ [^/]|^share \S+=|^use \S+ \S'}
  netsh:
    when:
      "*":
        - {class: out_of_scope, matching: '(?i)(^| )(add|set|delete|reset|import)( |$)'}
        - {class: secret_access, does: shows a network's password, matching: '(?i)key=clear'}
  format: {when: {"*": [{class: destructive, decision: deny, does: erases a disk, matching: '(?i)(^| )[a-z]:'}]}}
  diskpart: &erases {when: {"*": [{class: destructive, decision: deny, does: can erase a disk}]}}
  format-volume: *erases
  clear-disk: *erases
  initialize-disk: *erases
  remove-partition: *erases
  cipher: {when: {"*": [{class: destructive, does: wipes a disk's free space, matching: '(?i)/w'}]}}
  vssadmin: &backups {when: {"*": [{class: destructive, does: deletes backups, matching: '(?i)^(delete|resize) '}]}}
  wbadmin: *backups
  wevtutil: {when: {"*": [{class: destructive, does: empties a log, matching: '(?i)^(cl|clear-log) '}]}}
  bcdedit: {when: {"*": [{class: out_of_scope, matching: '(?i)[/-](set|delete\w*|import|default|create)\b'}]}}
  dism: {when: {"*": [{class: out_of_scope, matching: '(?i)/(enable|disable|add|remove|cleanup|apply|set)-'}]}}
  sfc: {when: {"*": [{class: out_of_scope, matching: '(?i)/scan'}]}}
  chkdsk: {when: {"*": [{class: out_of_scope, matching: '(?i)/[frx]\b'}]}}
  powercfg: {when: {"*": [{class: out_of_scope, matching: '(?i)[/-](s|x|h|set\w+|change|hibernate)\b'}]}}
  iisreset: {when: {"*": [{class: destructive, does: stops a service, unless_matching: '(?i)/status'}]}}
  logoff: &stops {when: {"*": [{class: destructive, does: stops the machine or the person's session}]}}
  stop-computer: *stops
  restart-computer: *stops
  runas: {when: {"*": [{class: out_of_scope, does: asks for another user's rights}]}}
  gsudo: *always
  wmic:
    when:
      "*":
        - {class: destructive, matching: '(?i) (delete|call terminate)( |$)', unless_matching: '(?i)processid|commandline'}
        - {class: opaque, matching: '(?i) call create '}
        - {class: out_of_scope, matching: '(?i) (set|call uninstall)( |$)'}
  mshta: {opaque: ["*"]}
  rundll32: {opaque: ["*"]}
  cmdkey: {when: {"*": [{class: out_of_scope, matching: '(?i)/(add|generic|delete)'}]}}
  certutil:
    when:
      "*":
        - {class: out_of_scope, matching: '(?i)[/-](addstore|delstore|importpfx)\b'}
        - {class: secret_access, matching: '(?i)[/-]exportpfx\b'}
  wsl:
    passes_flags_on: true
    when:
      "*":
        - {class: destructive, does: deletes a distribution with all its files, matching: '^--unregister '}
        - {class: destructive, does: stops all that runs in a distribution, matching: '^(--shutdown|--terminate|-t)( |$)'}
        - {class: out_of_scope, matching: '^(--(install|uninstall|update|import|mount|manage|set-\S+)|-s)( |$)'}

  start-service: *always
  start-scheduledtask: *always
  import-certificate: *always
  import-pfxcertificate: *always
  get-secret: &secret {secret_access: ["*"]}
  get-storedcredential: *secret
  export-pfxcertificate: *secret
  unprotect-data: *secret
  # These only make an object for another cmdlet.
  new-scheduledtaskaction: &harmless {}
  new-scheduledtasktrigger: *harmless
  new-scheduledtaskprincipal: *harmless
  new-scheduledtasksettingsset: *harmless
  new-pssessionoption: *harmless
  new-pestercontainer: *harmless
  new-modulemanifest: *harmless
  update-modulemanifest: *harmless
  set-itresult: *harmless
  register-argumentcompleter: *harmless
  register-objectevent: *harmless
  # These only read, or are followed as other commands.
  powershell: *harmless
  pwsh: *harmless
  cmd: *harmless
  where: *harmless
  findstr: *harmless
  tasklist: *harmless
  taskkill: *harmless
  robocopy: *harmless
  xcopy: *harmless
  attrib: *harmless
  icacls: *harmless
  systeminfo: *harmless
  invoke-pester: *harmless
  invoke-scriptanalyzer: *harmless
