rules:
  imports:
    unresolved-reference:
      level: error
      except-paths: [data.tests.**] # The data.yaml file.
  performance:
    with-outside-test-context:
      level: error
      ignore:
        files: ["*_test.rego"]
