# These run the `sysm` on the PATH, such as the one from a release's wheel.
- id: sysm-check
  name: sysm check
  description: Finds uses after a move in System M and C++.
  entry: sysm check --force-exclude
  language: system
  files: \.(sysm|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|inl|ipp|tcc|tpp|txx)$
  require_serial: true

- id: sysm-infer
  name: sysm infer
  description: Turns last copies into proved moves in System M and C++.
  entry: sysm infer --write --force-exclude
  language: system
  files: \.(sysm|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|inl|ipp|tcc|tpp|txx)$
  require_serial: true

- id: sysm-fmt
  name: sysm fmt
  description: Formats System M files.
  entry: sysm fmt --force-exclude
  language: system
  files: \.sysm$
  require_serial: true
