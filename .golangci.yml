version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forcetypeassert
    - gocognit
    - gocritic
    - misspell
    - modernize
    - nilerr
    - revive
    - thelper
    - unconvert
    - usetesting
  settings:
    # Imports run down the list in docs/architecture.md. Each rule names one folder,
    # and the folders below it that must not import it.
    depguard:
      rules:
        cli:
          files: ["**/internal/{hook,ci,setup,agent,session,gate,verify,hugo,policy,config,event,base}/**", "**/checks/**", "!$test"]
          deny:
            - {pkg: github.com/gatepost/gatepost/internal/cli, desc: imports run downward}
        interfaces:
          files: ["**/internal/{agent,session,gate,verify,hugo,policy,config,event,base}/**", "**/checks/**", "!$test"]
          deny:
            - {pkg: github.com/gatepost/gatepost/internal/hook, desc: imports run downward}
            - {pkg: github.com/gatepost/gatepost/internal/ci, desc: imports run downward}
            - {pkg: github.com/gatepost/gatepost/internal/setup, desc: imports run downward}
        agent:
          files: ["**/internal/{session,gate,verify,hugo,policy,config,event,base}/**", "**/checks/**", "!$test"]
          deny:
            - {pkg: github.com/gatepost/gatepost/internal/agent, desc: imports run downward}
        session:
          files: ["**/internal/{gate,verify,hugo,policy,config,event,base}/**", "**/checks/**", "!$test"]
          deny:
            - {pkg: github.com/gatepost/gatepost/internal/session, desc: imports run downward}
        gate:
          files: ["**/internal/{verify,hugo,policy,config,event,base}/**", "**/checks/**", "!$test"]
          deny:
            - {pkg: github.com/gatepost/gatepost/internal/gate, desc: imports run downward}
        verify:
          files: ["**/internal/{hugo,policy,config,event,base}/**", "**/checks/**", "!$test"]
          deny:
            - {pkg: github.com/gatepost/gatepost/internal/verify, desc: imports run downward}
        hugo:
          files: ["**/internal/{policy,config,event,base}/**", "!$test"]
          deny:
            - {pkg: github.com/gatepost/gatepost/internal/hugo, desc: imports run downward}
        policy:
          files: ["**/internal/{config,event,base}/**", "!$test"]
          deny:
            - {pkg: github.com/gatepost/gatepost/internal/policy, desc: imports run downward}
        config:
          files: ["**/internal/{event,base}/**", "!$test"]
          deny:
            - {pkg: github.com/gatepost/gatepost/internal/config, desc: imports run downward}
        event:
          files: ["**/internal/base/**", "!$test"]
          deny:
            - {pkg: github.com/gatepost/gatepost/internal/event, desc: imports run downward}
        composition-root:
          files: ["**/internal/**", "!$test"]
          deny:
            - {pkg: github.com/gatepost/gatepost/checks/builtin, desc: only app lists the checks}
        runner:
          files: ["**/internal/verify/runner/**", "!$test"]
          deny:
            - {pkg: github.com/gatepost/gatepost/checks/, desc: the runner knows no particular check}
        hugo-library:
          files: ["!**/internal/hugo/embedded/**", "!$test"]
          deny:
            - {pkg: github.com/gohugoio/hugo/, desc: only internal/hugo/embedded uses Hugo}
    gocognit:
      min-complexity: 30
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/gatepost/gatepost]
