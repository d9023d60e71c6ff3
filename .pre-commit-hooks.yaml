- id: netfit
  name: netfit
  description: Checks the networks of Cluster API clusters.
  entry: netfit check
  language: rust
  files: (\.(ya?ml|json)|(^|/)(Kustomization|netfit\.toml))$
  # A cluster is spread over files that a commit does not touch.
  pass_filenames: false
- id: netfit-changed
  name: netfit (changed files)
  description: Checks the networks of the Cluster API clusters in the files that a commit changes. Not for kustomize bases, whose overlays it does not see.
  entry: netfit check
  language: rust
  files: \.ya?ml$
  require_serial: true
