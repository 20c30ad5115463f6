# The viewer and its server. The Makefile at the root includes this file.

VIEWER := demo/viewer
VIEWER_PACKAGE := $(VIEWER)/node_modules/toolcalls/package.json
VIEWER_PAGE := $(VIEWER)/dist/index.html

.PHONY: serve lint-viewer
lint: lint-viewer

# The viewer is built on the packed package, as any application would be.
$(VIEWER_PACKAGE): $(TARBALL) $(VIEWER)/node_modules/.package-lock.json
	cd $(VIEWER) && npm install --no-save --ignore-scripts --no-audit --no-fund ../../$(TARBALL)
	@touch $@

$(VIEWER_PAGE): $(VIEWER_PACKAGE) $(VIEWER)/index.html $(shell find $(VIEWER)/src $(VIEWER)/public demo/transcripts -type f)
	cd $(VIEWER) && npx vite build --base ./ --logLevel warn

serve: $(VIEWER_PAGE)
	@$(if $(DB),$(NEED) better-sqlite3)
	@NODE_PATH=.tools/node_modules node demo/server/main.mjs $(if $(DB),--db="$(DB:~/%=$(HOME)/%)") $(if $(PORT),--port="$(PORT)")

lint-viewer: $(VIEWER_PACKAGE)
	cd $(VIEWER) && npx tsc && npx tsc -p ../server
