# Every target installs what it lacks into .tools/ (scripts/need). `make help` lists them.

SHELL := /usr/bin/env bash
.SHELLFLAGS := -euo pipefail -c
.DELETE_ON_ERROR:
.DEFAULT_GOAL := help
export PATH := $(CURDIR)/.tools/rust/bin:$(CURDIR)/.tools/bin:$(PATH)

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
RELEASED := f863fbc
TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
export NETFIT_BIN := $(TARGET)/debug/netfit
NODE_MODULES := node_modules/.package-lock.json
TARBALL := dist/netfit-$(VERSION).tgz
VSIX := dist/netfit-$(VERSION).vsix

# One set of packages and features for every native test, so that the core is compiled once for them.
CARGO_TEST := cargo test --locked --package netfit --package netfit-wasm \
	--features netfit/schema,netfit/trace-fields

# PROFILE=dev builds the npm package's WebAssembly quickly, unoptimised.
PROFILE := wasm
WASM := $(TARGET)/wasm32-unknown-unknown/$(PROFILE:dev=debug)/netfit_wasm.wasm

.PHONY: help run test lint test-rust test-policy test-npm test-www test-api test-crds oracle fuzz format generate schema-table \
	dist cli debug-cli policy npm tarball vsix www e2e bench clean rust

help:
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1\t/p' Makefile | expand -t 14

run: www ## Build the playground and serve it on loopback
	npm run preview --workspace www

test: lint test-rust test-policy test-npm test-www ## Run every check and test

lint: npm ## Check formatting, lints, types and workflows
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
	cargo fmt --manifest-path fuzz/Cargo.toml --check
	cargo clippy --manifest-path fuzz/Cargo.toml --target-dir $(TARGET) -- -D warnings
	cargo clippy --manifest-path fuzz/Cargo.toml --target-dir $(TARGET) --no-default-features --features policy \
		--bin policy -- -D warnings
	$(MAKE) -C policies lint
	npx biome ci --error-on-warnings
	npm run typecheck --workspaces
	scripts/need actionlint -- actionlint
	scripts/check-version

test-rust: rust ## Test the core and the CLI
	scripts/need helm kubeadm kustomize -- $(CARGO_TEST)

test-policy: tarball debug-cli ## Test the annotated policy in a waPC host
	$(MAKE) -C policies test

test-npm: tarball vsix debug-cli ## Test the packed npm package, the language server and the extension
	scripts/need chromium nvim -- npm test --workspace npm

test-www: www debug-cli ## Test the built playground in Chromium
	scripts/need chromium -- npm test --workspace www

test-api: rust ## Check that every public Rust item of the last release keeps its path and signature
	scripts/need cargo-semver-checks -- cargo semver-checks --package netfit --baseline-rev $(RELEASED) \
		--release-type minor --default-features --current-features internal-docs

test-crds: rust ## Check the fields that are read, and the schema table, against the providers' CRDs (CRDS=FOLDER)
	$(if $(CRDS),,$(error Give the folder that holds them: CRDS=...))
	NETFIT_CRDS=$(abspath $(CRDS)) $(CARGO_TEST) --test crd_paths -- --ignored --nocapture

ORACLE := $(CARGO_TEST) --test provider_oracle -- --nocapture

oracle: rust ## Ask the providers' webhooks anew, and print what changed (needs Go; CRDS=FOLDER, ORACLE_ROWS=NAMES)
	$(ORACLE) --ignored build_managers
	$(if $(CRDS),CRDS=$(abspath $(CRDS))) scripts/need etcd kube-apiserver kubectl -- \
		unshare --map-root-user --net $(ORACLE) --ignored ask_judges
	$(ORACLE) providers_agree

fuzz: rust ## Fuzz each target, for five minutes or SECONDS_EACH
	fuzz/run $(or $(SECONDS_EACH),300)

format: rust $(NODE_MODULES) ## Format the Rust and TypeScript
	cargo fmt --all
	cargo fmt --manifest-path fuzz/Cargo.toml
	cargo fmt --manifest-path policies/host/Cargo.toml
	npx biome check --write

generate: rust ## Rewrite the rule pages, the schema, the TypeScript types, the project's address and the kinds of the policy
	UPDATE=1 $(CARGO_TEST) --lib --test core generated
	$(MAKE) -C policies generate

schema-table: ## Rewrite src/crd/table.json from the providers' CRDs (CRDS=FOLDER)
	UPDATE=1 $(MAKE) test-crds

dist: cli policy tarball vsix www ## Write every artifact to dist/

cli: rust
	mkdir -p dist
	scripts/need llvm-profdata -- scripts/build-cli dist/netfit

# The CLI that the other surfaces are compared with, as the tests have built it already.
debug-cli: rust
	$(CARGO_TEST) --no-run --test cli

policy: rust
	$(MAKE) -C policies build

npm: npm/src/wasm/netfit_bg.wasm $(NODE_MODULES)
	rm -rf npm/dist
	npm run build --workspace npm
	mkdir -p npm/dist/wasm
	cp npm/src/wasm/netfit{.js,_bg.wasm} npm/dist/wasm/
	chmod +x npm/dist/server/main.js

tarball: npm
	mkdir -p dist
	cp LICENSE npm/
	npm pack --workspace npm --pack-destination dist --loglevel warn

vsix: npm
	mkdir -p dist
	cp LICENSE editors/vscode/
	npm run build --workspace editors/vscode
	mkdir -p editors/vscode/dist/wasm
	cp npm/dist/wasm/netfit_bg.wasm editors/vscode/dist/wasm/
	npm run package --workspace editors/vscode -- --out $(CURDIR)/$(VSIX)

www: npm
	npm run build --workspace www
	mkdir -p dist
	rm -rf dist/www
	cp -R www/dist dist/www

e2e: rust ## Drive the policy through a real API server (POLICY_SERVER=PATH KWCTL=PATH)
	$(MAKE) -C policies e2e

bench: cli www policy ## Measure speed and size (and admission, with POLICY_SERVER=PATH)
	scripts/need conftest kustomize -- benches/run
	npm run --silent bench --workspace npm
	scripts/need chromium -- npm run --silent bench --workspace www
	$(if $(POLICY_SERVER),$(MAKE) -C policies bench)

clean: ## Remove what was built, and keep the tools
	rm -rf $(TARGET) dist npm/dist npm/src/wasm editors/vscode/dist www/dist

# Native builds wait for this too: it may bring another compiler, which would build everything again.
rust:
	@scripts/need wasm32

$(NODE_MODULES): package-lock.json
	npm ci --ignore-scripts

# Browsers download this module, so size comes first. Its names stay until wasm-opt has used them.
$(WASM): rust
	cargo rustc --locked --package netfit-wasm --target wasm32-unknown-unknown --profile $(PROFILE) \
		--config 'profile.wasm.opt-level="z"' -- -C strip=debuginfo

# The stamp makes a change of profile count as a change.
npm/src/wasm/$(PROFILE).stamp:
	rm -rf $(@D)
	mkdir -p $(@D)
	touch $@

# The reset function makes a new instance, which the package needs after a trap.
# Sorting by name puts the copies of a generic function side by side, which gzip rewards. Inlining it punishes.
npm/src/wasm/netfit_bg.wasm: $(WASM) npm/src/wasm/$(PROFILE).stamp
	scripts/need wasm-bindgen -- wasm-bindgen --target web --experimental-reset-state-function \
		--out-name netfit --out-dir $(@D) $<
ifneq ($(PROFILE),dev)
	scripts/optimise-wasm $@ $@ -Oz --skip-pass=inlining-optimizing --reorder-functions-by-name
endif
