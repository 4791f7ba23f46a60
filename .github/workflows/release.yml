# Builds the wheel, the archive and the VS Code extension for a tag such as v0.1.0, and attaches them to its release.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-24.04
    # The results need the glibc of the system that builds them, and Debian 12 has libclang 19.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: make dist vsix
      - name: Check that the tag is the version
        run: test "sysm ${GITHUB_REF_NAME#v}" = "$(target/release/sysm --version)"
      - run: cp editors/vscode/sysm.vsix "dist/sysm-${GITHUB_REF_NAME#v}.vsix"
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
  try:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - run: sudo apt-get update && sudo apt-get install -y debootstrap debian-archive-keyring
      - run: sudo scripts/test-dist.sh
  publish:
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - run: sha256sum sysm-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes sysm-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
