.PHONY: demo build install test lint

# Shows the main job on a temporary copy of an example: make demo [EXAMPLE=path]
demo: build
	@scripts/demo.sh $(EXAMPLE)

build:
	@scripts/install-packages.sh build
	cargo build --release --locked -p sysm

install:
	@scripts/install-packages.sh build
	cargo install --locked --path cli

test:
	@scripts/install-packages.sh build test
	cargo test --workspace --locked

lint:
	@scripts/install-packages.sh build lint
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps --locked
	shellcheck .ci/run scripts/*.sh
