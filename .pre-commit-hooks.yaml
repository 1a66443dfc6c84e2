- id: spvet
  name: spvet
  description: Validate the SPIR-V modules that have changed
  language: python
  entry: spvet --format short
  files: (?i)\.(spv|spirv|spvasm)$
  require_serial: true
- id: spvet-project
  name: spvet --project
  description: Validate all that spvet.toml includes
  language: python
  entry: spvet --project --format short
  files: (?i)\.(spv|spirv|spvasm)$|(^|/)spvet.*\.(toml|json)$
  pass_filenames: false
