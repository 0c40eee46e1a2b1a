version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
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
    gocognit:
      min-complexity: 30
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/gatepost/gatepost]
