# These run the `sysm` on the PATH, since it needs system libraries that pre-commit can't install.
- id: sysm-check
  name: sysm check
  description: Finds uses after a move in System M and C++.
  entry: sysm check
  language: system
  files: \.(sysm|cc|cpp|cxx|c\+\+|hh|hpp|hxx)$
  require_serial: true

- id: sysm-infer
  name: sysm infer
  description: Turns last copies into proved moves in System M and C++ source files.
  entry: sysm infer --write
  language: system
  # A header may be edited only when every file that includes it is read too.
  files: \.(sysm|cc|cpp|cxx|c\+\+)$
  require_serial: true

- id: sysm-fmt
  name: sysm fmt
  description: Formats System M files.
  entry: sysm fmt
  language: system
  files: \.sysm$
  require_serial: true
