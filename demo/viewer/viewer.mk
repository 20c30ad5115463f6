# The viewer and its server. The Makefile at the root includes this file.

VIEWER := demo/viewer
VIEWER_PACKAGE := $(VIEWER)/node_modules/toolcalls/package.json
VIEWER_PAGE := $(VIEWER)/dist/index.html

.PHONY: serve built-viewer lint-viewer
lint: lint-viewer
test-js: built-viewer

# The viewer is built on the packed package, as any application would be.
$(VIEWER_PACKAGE): $(TARBALL) $(VIEWER)/node_modules/.package-lock.json
	rm -rf $(@D) && mkdir $(@D) && tar -xmzf $(TARBALL) -C $(@D) --strip-components=1

$(VIEWER_PAGE): $(VIEWER_PACKAGE) $(VIEWER)/index.html $(shell find $(VIEWER)/src $(VIEWER)/public demo/transcripts -type f)
	cd $(VIEWER) && npx vite build --base ./ --logLevel warn

serve: $(VIEWER_PAGE)
	@$(if $(DB),$(NEED) better-sqlite3)
	@NODE_PATH=.tools/node_modules node demo/server/main.mjs $(if $(DB),--db="$(DB:~/%=$(HOME)/%)") $(if $(PORT),--port="$(PORT)")

built-viewer: $(VIEWER_PAGE)
	@$(NEED) better-sqlite3

lint-viewer: $(VIEWER_PACKAGE)
	cd $(VIEWER) && npx tsc && npx tsc -p ../server
