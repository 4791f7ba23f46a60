.PHONY: demo build install vsix test test-editors lint lint-editors

NPM = scripts/with-tool.sh node npm --prefix editors/vscode
NODE_MODULES = editors/vscode/node_modules/.package-lock.json

# Shows the main job on a temporary copy of an example: make demo [EXAMPLE=path]
demo: build
	@scripts/demo.sh $(EXAMPLE)

build:
	@scripts/install-packages.sh build
	cargo build --release --locked -p sysm

install:
	@scripts/install-packages.sh build
	cargo install --locked --path cli

# Packages the VS Code extension as editors/vscode/sysm.vsix.
vsix: $(NODE_MODULES)
	$(NPM) run package

test: test-editors
	@scripts/install-packages.sh build test
	cargo test --workspace --locked

test-editors: $(NODE_MODULES)
	@scripts/install-packages.sh build
	cargo build --locked -p sysm
	PATH="$$(cd "$${CARGO_TARGET_DIR:-target}/debug" && pwd):$$PATH" \
		scripts/with-tool.sh nvim nvim --headless --clean -l editors/neovim/test.lua
	$(NPM) test

lint: lint-editors
	@scripts/install-packages.sh build lint
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps --locked
	shellcheck .ci/run scripts/*.sh benches/real-cpp.sh

lint-editors: $(NODE_MODULES)
	@scripts/install-packages.sh lint
	luacheck --quiet --std luajit --globals vim -- editors/neovim
	$(NPM) run lint

$(NODE_MODULES): editors/vscode/package.json editors/vscode/package-lock.json
	$(NPM) ci --ignore-scripts
