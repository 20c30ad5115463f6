// The packed package, installed outside the checkout, works without configuration in each host.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { build, createServer, preview } from "vite";
import { findProgram, launch, open, serve } from "./browser.mjs";
import { call, node, project, ROOT, result, SAMPLE, TOOLS } from "./support.mjs";

const browser = await launch();
after(() => browser.close());

const TRANSCRIPT = JSON.stringify(call("t", "Bash", { command: "ls" }) + result("t", "a.txt"));
/** An expression, given the package's exports, that is `EXPECTED` if parsing and rendering work. */
const job = (api) =>
  `${api}.toolCalls(${TRANSCRIPT}).map((row) => row.output + " " + ${api}.renderToolCall(row).includes("<b>Bash</b>")).join()`;
const EXPECTED = "a.txt true";
const packed = (path) => readFileSync(join(TOOLS, "toolcalls/dist", path));

test("Node: import, require and slim", () => {
  const cwd = project({
    "main.cjs": `require("toolcalls/element");
      console.log(${job('require("toolcalls")')}, require("toolcalls/shell").shellCommands("ls")[0].program)`,
  });
  assert.equal(
    node(`import * as api from "toolcalls"; import "toolcalls/element"; console.log(${job("api")})`, { cwd }),
    `${EXPECTED}\n`,
  );
  assert.equal(execFileSync(process.execPath, ["main.cjs"], { cwd, encoding: "utf8" }), `${EXPECTED} ls\n`);
  const slim = `
    import { readFile } from "node:fs/promises";
    import * as api from "toolcalls/slim";
    try { api.version() } catch (error) { console.log(error.message) }
    await api.init(readFile(new URL(import.meta.resolve("toolcalls/toolcalls.wasm"))));
    console.log(${job("api")})`;
  assert.equal(node(slim, { cwd }), `toolcalls/slim: await init(wasm) before the first call\n${EXPECTED}\n`);
});

test("slim draws code in colour once toolcalls/syntax or the elements are imported", () => {
  const isColoured = (entry) =>
    node(
      `import { readFile } from "node:fs/promises"; import { init, renderDiff } from "toolcalls/slim"; ${entry}
      await init(readFile(new URL(import.meta.resolve("toolcalls/toolcalls.wasm"))));
      console.log(renderDiff("--- a/a.rs\\n+++ b/a.rs\\n@@ -0,0 +1 @@\\n+fn a() {}\\n").includes('"tc-kw">fn<'))`,
      { cwd: project({}) },
    );
  const entries = ["", 'import "toolcalls/syntax";', 'import "toolcalls/slim/element";', 'import "toolcalls";'];
  assert.deepEqual(entries.map(isColoured), ["false\n", "true\n", "true\n", "true\n"]);
});

test("the parser and the renderer are under 300 KB gzipped", () => {
  const size = gzipSync(packed("toolcalls.wasm"), { level: 9 }).length;
  assert.ok(size < 300_000, `${size} bytes; twiggy top target/wasm32-unknown-unknown/wasm/core_bg.wasm shows where`);
});

test("the package holds no path of the machine that built it", () => {
  assert.doesNotMatch(packed("toolcalls.wasm").toString("latin1"), /\.cargo\/registry/);
});

const PAGE = '<!doctype html><tool-call></tool-call><output></output><script type="module" src="./main.js"></script>';
const SHOW = `document.querySelector("tool-call").call = api.toolCalls(${TRANSCRIPT})[0];`;
const APPS = {
  "on the page and in a module worker": {
    "worker.js": `import * as api from "toolcalls"; postMessage(${job("api")});`,
    "main.js": `import * as api from "toolcalls"; import "toolcalls/element"; import "toolcalls/style.css"; ${SHOW}
      new Worker(new URL("./worker.js", import.meta.url), { type: "module" }).onmessage = ({ data }) => {
        document.querySelector("output").textContent = data;
      };`,
  },
  slim: {
    "main.js": `import * as api from "toolcalls/slim"; import "toolcalls/slim/element";
      import url from "toolcalls/toolcalls.wasm?url";
      api.init(url).then(() => { ${SHOW} document.querySelector("output").textContent = ${job("api")}; });`,
  },
};

const VITE = { configFile: false, logLevel: "error" };
const LOOPBACK = { host: "127.0.0.1", port: 0 };
const SERVERS = {
  dev: async (root) => (await createServer({ ...VITE, root, server: LOOPBACK })).listen(),
  build: async (root) => {
    await build({ ...VITE, root });
    return preview({ ...VITE, root, preview: LOOPBACK });
  },
};

async function assertWorks(page) {
  assert.equal(await page.locator("output:not(:empty)").textContent(), EXPECTED);
  assert.equal(await page.locator("tool-call .tc-subject").textContent(), "ls");
  assert.deepEqual(
    page.errors.filter((error) => !error.includes("404")),
    [],
  );
}

for (const [mode, start] of Object.entries(SERVERS)) {
  for (const [name, files] of Object.entries(APPS)) {
    test(`Vite ${mode}: ${name}`, async (t) => {
      const root = project({ "index.html": PAGE, ...files });
      const server = await start(root);
      t.after(() => server.close());
      await assertWorks(await open(browser, server.resolvedUrls.local[0]));
      if (mode === "build" && name === "slim") {
        const script = readdirSync(join(root, "dist/assets")).find((file) => file.endsWith(".js"));
        assert.ok(
          readFileSync(join(root, "dist/assets", script)).length < 200_000,
          "slim carries only the syntax module",
        );
      }
    });
  }
}

const SCRIPT_TAG = {
  "/": `<!doctype html><tool-call></tool-call><output></output><script src="toolcalls.js"></script>
    <script>
      const api = toolcalls;
      ${SHOW}
      const [output, element] = document.querySelectorAll("output, tool-call").values().toArray().reverse();
      output.textContent = ${job("api")};
      element.updated.then(() => {
        const subject = element.shadowRoot.querySelector(".tc-subject");
        const display = getComputedStyle(subject.closest("summary")).display;
        fetch("/report?" + [output.textContent, subject.textContent, display]);
      });
    </script>`,
  "/toolcalls.js": packed("toolcalls.global.js"),
};

test("a script tag in Chromium", async () => assertWorks(await open(browser, (await serve(SCRIPT_TAG)).url)));

test("a script tag in Firefox", { timeout: 120_000 }, async (t) => {
  const { url, port, requested } = await serve(SCRIPT_TAG);
  const profile = project();
  // Whatever Firefox would ask of the internet goes to the test's server instead.
  const proxy = {
    type: 1,
    http: "127.0.0.1",
    http_port: port,
    ssl: "127.0.0.1",
    ssl_port: port,
    failover_direct: false,
  };
  const prefs = Object.entries(proxy).map(
    ([name, value]) => `user_pref("network.proxy.${name}", ${JSON.stringify(value)});`,
  );
  writeFileSync(join(profile, "user.js"), prefs.join("\n"));
  const args = ["--headless", "--no-remote", "--profile", profile, url];
  const firefox = spawn(findProgram("firefox-esr", "firefox"), args, {
    stdio: "ignore",
    env: { ...process.env, HOME: profile },
  });
  t.after(() => firefox.kill() && once(firefox, "exit"));
  const report = () => requested.find((path) => path.startsWith("/report"));
  while (!report()) await setTimeout(100, undefined, { signal: t.signal });
  assert.equal(decodeURIComponent(report()), `/report?${EXPECTED},ls,flex`);
});

test("the React example builds, and shows a transcript", async (t) => {
  const example = (name) => [name, readFileSync(join(ROOT, "demo/examples/react", name))];
  const files = Object.fromEntries(["index.html", "main.tsx", "tsconfig.json"].map(example));
  const root = project(files, ["react", "react-dom", "@types", "vite"]);
  execFileSync(join(TOOLS, ".bin/tsc"), { cwd: root, stdio: "inherit" });
  const server = await SERVERS.build(root);
  t.after(() => server.close());
  const page = await open(browser, server.resolvedUrls.local[0]);
  await page.locator("input[type=file]").setInputFiles(SAMPLE);
  await page.locator("tool-call [data-status=success]").first().waitFor();
  await page.getByLabel("Failures only").check();
  await page.locator("tool-call [data-status=success]").first().waitFor({ state: "detached" });
  assert.ok((await page.locator("tool-call [data-status=error]").count()) > 0);
});

test("the terminal example shows a reply, then its calls", () => {
  const output = node(readFileSync(join(ROOT, "demo/examples/terminal.mjs")), { cwd: project() });
  assert.match(output, /Let me look at the cart first\.\s+▸ read_file\s+▸ execute_command/);
  assert.match(output, /\nread_file \{"path":"src\/cart.ts"\}\nexecute_command \{"command":"npm test"/);
});
