- id: docmend
  name: docmend
  description: Finds the Javadoc that a change made wrong.
  entry: docmend check --hook
  language: rust
  types: [java]
  pass_filenames: false
  require_serial: true
  stages: [pre-commit]
  # A likely finding does not fail the hook, and would not be shown without this.
  verbose: true

- id: docmend-system
  name: docmend
  description: The same, with the docmend that is on PATH.
  entry: docmend check --hook
  language: system
  types: [java]
  pass_filenames: false
  require_serial: true
  stages: [pre-commit]
  verbose: true
