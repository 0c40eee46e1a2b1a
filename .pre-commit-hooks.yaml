- id: gatepost
  name: gatepost
  description: Run the offline checks that match the staged files. Older faults do not stop the commit.
  language: golang
  entry: gatepost check --offline --changed HEAD
  always_run: true # A commit that only deletes a page can break the links to it.
  require_serial: true
