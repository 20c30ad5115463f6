# The npm package `toolcalls`. The Makefile at the root includes this file.

TARBALL := dist/toolcalls-$(VERSION).tgz
WASM_SOURCES := Cargo.toml Cargo.lock wasm/README.md $(wildcard wasm/*.json wasm/*.mjs wasm/*.toml wasm/shell/*.toml) \
  $(shell find core/Cargo.toml core/src wasm/src wasm/shell/src wasm/js -type f -not -path '*/generated/*')
BIOME := wasm/node_modules/.bin/biome
PRINT_TYPES := cargo run --quiet --locked -p toolcalls-wasm --example types | $(BIOME) format --stdin-file-path=types.ts

.PHONY: dist-wasm types
dist: dist-wasm
dist-wasm: $(TARBALL)

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --ignore-scripts --no-audit --no-fund

$(TARBALL): $(WASM_SOURCES) wasm/node_modules/.package-lock.json
	@$(NEED) wasm32 wasm-bindgen
	node wasm/build.mjs
	@mkdir -p dist
	cd wasm && npm pack --loglevel warn --pack-destination ../dist

types: wasm/node_modules/.package-lock.json
	set -o pipefail; types=$$($(PRINT_TYPES)) && echo "$$types" >wasm/js/types.ts
