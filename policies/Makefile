# The root Makefile puts the toolchain on PATH. On its own: ../scripts/need wasm32 -- make build

MODULE := ../dist/netfit-policy.wasm
TARGET := $(or $(CARGO_TARGET_DIR),../target)
BUILT := $(TARGET)/wasm32-unknown-unknown/wasm
WASM := --package netfit-policy --target wasm32-unknown-unknown
# An overflow check would trap, which Kubewarden turns into a denial. Fuzzing runs with the checks on.
# SIMD lets memchr search a fleet's lists by vectors, and makes each copy of a struct shorter.
SMALLEST := --config 'profile.wasm.opt-level="z"' --config profile.wasm.overflow-checks=false \
	--config 'target.wasm32-unknown-unknown.rustflags=["-Ctarget-feature=+simd128"]'
HOST := --manifest-path host/Cargo.toml
# The providers' CRDs, as JSON or YAML files in one folder.
CRDS ?= ../../shared/crds
LIVE := POLICY_SERVER=$(abspath $(POLICY_SERVER)) KWCTL=$(abspath $(KWCTL)) CRDS=$(abspath $(CRDS)) \
	../scripts/need etcd kube-apiserver kubectl --

.PHONY: build lint test e2e bench generate artifacthub

# Tuned for size. The module keeps the section that tells wasm-opt its features.
# The stack comes first in memory, so nothing lives at the lowest addresses.
# With this stack, the data ends below 1 MiB, and each of its addresses is a byte shorter.
# The metadata goes on last, since wasm-opt would drop it.
build:
	cargo rustc $(WASM) --profile wasm --lib --crate-type cdylib $(SMALLEST) -- \
		-Cstrip=none -Clink-arg=-zstack-size=819200
	../scripts/need wasm-opt -- wasm-opt --strip-debug --strip-producers --low-memory-unused \
		--skip-pass=inlining-optimizing -Oz --flatten --rereloop -Oz --gufa -Oz --const-hoisting --reorder-locals --reorder-functions \
		$(BUILT)/netfit_policy.wasm -o $(BUILT)/optimised.wasm
	mkdir -p $(dir $(MODULE))
	cargo run --package netfit-policy --example annotate -- metadata.yml README.md $(BUILT)/optimised.wasm $(MODULE)

lint:
	cargo clippy $(WASM) --no-deps --lib --example do-nothing -- -D warnings
	cargo fmt $(HOST) --check
	cargo clippy $(HOST) --lib --bins --tests --test e2e --bench latency -- -D warnings

# Needs the npm tarball in ../dist, to compare the three surfaces.
test: build
	cargo test --package netfit-policy --test deployment
	$(if $(NETFIT_BIN),,cargo build --package netfit --bin netfit)
	NETFIT_BIN=$(or $(NETFIT_BIN),$(abspath $(TARGET))/debug/netfit) cargo test $(HOST)

e2e: build
	$(if $(and $(POLICY_SERVER),$(KWCTL)),,$(error Give the paths of both programs: POLICY_SERVER=... KWCTL=...))
	$(LIVE) cargo test $(HOST) --test e2e -- --nocapture

bench: build
	$(if $(POLICY_SERVER),,$(error Give the path of the program: POLICY_SERVER=...))
	cargo build $(WASM) --profile wasm $(SMALLEST) --example do-nothing
	cargo run --package netfit-policy --example annotate -- metadata.yml README.md \
		$(BUILT)/examples/do_nothing.wasm $(BUILT)/baseline.wasm
	BASELINE=$(abspath $(BUILT))/baseline.wasm $(LIVE) cargo bench $(HOST) --profile dev --bench latency

# Rewrites the lists of kinds in metadata.yml and deploy/ after a provider has changed.
generate:
	UPDATE=1 cargo test --package netfit-policy --test deployment

artifacthub:
	$(or $(KWCTL),kwctl) scaffold artifacthub --metadata-path metadata.yml --questions-path questions-ui.yml \
		--output artifacthub-pkg.yml
