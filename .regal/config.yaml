rules:
  idiomatic:
    # Folders mirror packages below gatepost, which the rego folder stands for.
    directory-package-mismatch:
      level: ignore
  imports:
    unresolved-reference:
      level: error
      # Regal does not read data files, nor the settings that gatepost supplies.
      except-paths:
        - data.gates
        - data.gates.**
        - data.lib.**
        - data.gatepost_settings
        - data.gatepost_settings.**
        - data.gatepost_facts
        - data.gatepost_facts.**
