.PHONY: demo build install dist vsix tools test test-gcc test-editors test-browser test-dist test-install proof theorems test-model lint lint-rust lint-others lint-cpp lint-editors lint-nim lint-python bench bench-native bench-tpch bench-k3 bench-editor bench-savings bench-tuning bench-alarms fuzz

NPM = scripts/with-tool.sh node npm --prefix editors/vscode
NODE_MODULES = editors/vscode/node_modules/.package-lock.json
llvm = "$$(command -v $(1)-19 || echo "$$(brew --prefix llvm@19)/bin/$(1)")"

# Shows the main job on temporary copies of two examples: make demo [EXAMPLE=path]
demo: build
	@scripts/demo.sh $(EXAMPLE)

build:
	@scripts/install-packages.sh build
	cargo build --release --locked -p sysm

install:
	@scripts/install-packages.sh build
	cargo install --locked --path cli

# Puts the wheel and the archive in dist/.
dist: build
	@scripts/install-packages.sh dist
	scripts/dist.sh

# Packages the VS Code extension as editors/vscode/sysm.vsix.
vsix: $(NODE_MODULES)
	$(NPM) run package

# Installs what the targets after `test` would install by themselves.
tools: $(NODE_MODULES) .tools/python-lint/bin/mypy
	@scripts/install-packages.sh browser
	for tool in gcc nvim lean nim code-server; do scripts/with-tool.sh $$tool true || exit; done

# Needs nothing but Rust and apt or Homebrew.
test:
	@scripts/install-packages.sh build test
	cargo test --workspace --locked

# Asks GCC 13 whether any edit gives it a new warning.
test-gcc:
	@scripts/install-packages.sh build test
	SYSM_GCC=g++-13 scripts/with-tool.sh gcc cargo test --workspace --locked --test cpp warnings:: -- --ignored

# Builds the binary as the tests do: other features would compile it twice.
test-editors: $(NODE_MODULES)
	@scripts/install-packages.sh build
	cargo test --workspace --locked --no-run
	PATH="$$(cd "$${CARGO_TARGET_DIR:-target}/debug" && pwd):$$PATH" \
		scripts/with-tool.sh nvim nvim --headless --clean -l editors/neovim/test.lua
	$(NPM) test

# Shows the profile's page, and the packaged extension in a real VS Code, in headless Chromium.
test-browser: vsix
	@scripts/install-packages.sh build browser
	cargo test --workspace --locked --test browser
	PATH="$$(cd "$${CARGO_TARGET_DIR:-target}/debug" && pwd):$$PATH" scripts/with-tool.sh code-server $(NPM) run test:vscode

# Tries the wheel and the archive on a bare Debian. It needs root.
test-dist: dist
	scripts/test-dist.sh

# Installs from git and from the packages, and tries each result outside the checkout.
test-install:
	@scripts/install-packages.sh build test
	scripts/test-install.sh

# Checks the theorems and their axioms, then runs the model against sysm.
proof: theorems test-model

theorems:
	@scripts/install-packages.sh build
	cd proofs && ../scripts/with-tool.sh lean lake build
	cd proofs && ../scripts/with-tool.sh lean lake env lean Audit.lean

test-model: theorems
	cargo test --workspace --locked --features sysm-tests/model --test differential model::

lint: lint-others lint-rust

lint-rust:
	@scripts/install-packages.sh build lint
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --test browser --all-features --locked -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps --locked

lint-others: lint-cpp lint-editors lint-nim lint-python
	shellcheck .ci/run scripts/*.sh benches/*.sh

# The runtime's headers are checked through those that include the others.
lint-cpp:
	@scripts/install-packages.sh lint
	$(call llvm,clang-format) --style=file:semantics/.clang-format --dry-run --Werror \
		semantics/native/runtime/*.hpp semantics/native/runtime/hosted/* semantics/reader/* \
		benches/native/*.h benches/native*/*/*.cpp
	$(call llvm,clang-tidy) --config-file=semantics/.clang-tidy --quiet \
		semantics/native/runtime/holes.hpp semantics/native/runtime/process.hpp semantics/reader/*.cpp \
		benches/native*/*/*.cpp -- -std=c++17 -Wno-undefined-inline
	$(call llvm,clang-tidy) --config-file=semantics/.clang-tidy --quiet \
		semantics/native/runtime/hosted/threads.hpp semantics/native/runtime/hosted/ranks.hpp \
		-- -std=c++17 -Wno-undefined-inline -DSYSM_HOSTED $$(mpicxx --showme:compile | sed 's/-I/-isystem /g')

lint-editors: $(NODE_MODULES)
	@scripts/install-packages.sh lint
	luacheck --quiet --std luajit --globals vim -- editors/neovim
	$(NPM) run lint

# nimpretty has no check of its own, so its output is compared with the file.
lint-nim:
	scripts/with-tool.sh nim sh -ec 'for file; do \
		nim check --hints:off --styleCheck:error --warningAsError:UnusedImport "$$file"; \
		nimpretty --maxLineLen:120 --out:.tools/pretty.nim "$$file"; \
		diff -u "$$file" .tools/pretty.nim; \
	done' - benches/native/*.nim benches/native*/*/*.nim

lint-python: .tools/python-lint/bin/mypy
	.tools/python-lint/bin/ruff format --no-cache --check benches
	.tools/python-lint/bin/ruff check --no-cache benches
	.tools/python-lint/bin/mypy --config-file benches/mypy.ini --cache-dir .tools/mypy-cache benches/hand_tuning benches/savings benches/tpch_peers

.tools/python-lint/bin/mypy:
	@scripts/install-packages.sh lint
	python3 -m venv .tools/python-lint
	.tools/python-lint/bin/pip install --quiet ruff==0.17.8 mypy==2.5.0

# Times sysm beside its peers, on generated programs and on real C++.
bench: build .tools/clang-tidy/bin/clang-tidy
	@scripts/install-packages.sh bench
	PATH="$$PWD/.tools/clang-tidy/bin:$$PATH" cargo run --release --locked -p sysm-benches -- peers
	CLANG_TIDY="$$PWD/.tools/clang-tidy/bin/clang-tidy" benches/real-cpp.sh time .tools/real-cpp jsoncpp ninja timew ledger

# Times compiled System M beside tuned C++ and plain Nim: make bench-native [OPTIONS='heap --columns cpp']
bench-native: build
	@scripts/install-packages.sh native
	scripts/with-tool.sh nim cargo run --release --locked -p sysm-benches -- native $(OPTIONS)

# Times six TPC-H queries beside DuckDB and Polars: make bench-tpch [OPTIONS='1 6 --scale 3']
bench-tpch: build .tools/tpch/bin/tpchgen-cli
	PATH="$$PWD/.tools/tpch/bin:$$PATH" cargo run --release --locked -p sysm-benches -- tpch $(OPTIONS)

# Times TPC-H queries 1 and 6 in K3 beside System M, and without moves or fusion: make bench-k3 [OPTIONS='6 --scale 3']
bench-k3: build .tools/tpch/bin/tpchgen-cli
	@scripts/install-packages.sh test
	PATH="$$PWD/.tools/tpch/bin:$$PATH" cargo run --release --locked -p sysm-benches -- k3 $(OPTIONS)

.tools/tpch/bin/tpchgen-cli:
	@scripts/install-packages.sh native lint
	python3 -m venv .tools/tpch
	.tools/tpch/bin/pip install --quiet duckdb==2.0.1 polars==2.2.0 tpchgen-cli==4.0.0

# Times the language server on the largest sources of ninja and CMake, and watches its memory.
bench-editor: build
	@scripts/install-packages.sh bench
	benches/real-cpp.sh largest .tools/real-cpp ninja cmake | xargs -d '\n' cargo run --release --locked -p sysm-benches -- lsp-cpp

# Counts the instructions that sysm, clang-tidy and a model-written reference save in untuned programs.
bench-savings: build .tools/clang-tidy/bin/clang-tidy
	@scripts/install-packages.sh bench tuning savings
	CLANG_TIDY="$$PWD/.tools/clang-tidy/bin/clang-tidy" benches/saved-instructions.py .tools/savings --tests

# Takes the hand-tuning out of real C++, and measures how much of it sysm and clang-tidy put back.
bench-tuning: build .tools/clang-tidy/bin/clang-tidy
	@scripts/install-packages.sh bench tuning
	for measure in moves refs untouched profile; do \
		CLANG_TIDY="$$PWD/.tools/clang-tidy/bin/clang-tidy" benches/hand-tuning.py $$measure .tools/hand-tuning || exit; \
	done

# Lists the uses after a move that sysm and clang-tidy report in real C++.
bench-alarms: build .tools/clang-tidy/bin/clang-tidy
	@scripts/install-packages.sh bench tuning alarms
	SYSM="$$(cd "$${CARGO_TARGET_DIR:-target}/release" && pwd)/sysm" CLANG_TIDY="$$PWD/.tools/clang-tidy/bin/clang-tidy" \
		benches/alarms.sh .tools/real-cpp

.tools/clang-tidy/bin/clang-tidy:
	@scripts/install-packages.sh bench
	python3 -m venv .tools/clang-tidy
	.tools/clang-tidy/bin/pip install --quiet 'clang-tidy>=23'

FUZZ_SECONDS = 600

fuzz:
	@scripts/install-packages.sh build test
	scripts/fuzz.sh $(FUZZ_SECONDS)

$(NODE_MODULES): editors/vscode/package.json editors/vscode/package-lock.json
	$(NPM) ci --ignore-scripts
