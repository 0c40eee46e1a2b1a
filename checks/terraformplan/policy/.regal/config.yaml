rules:
  imports:
    unresolved-reference:
      level: error
      except-paths: # The data.yaml files, and the options that the check supplies.
        - data.options.stateful
        - data.terraform.exposure.*
        - data.terraform.stateful.types
  performance:
    with-outside-test-context:
      level: error
      ignore:
        files: ["*_test.rego"]
