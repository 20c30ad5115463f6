// Compiles the extension into the package. npm runs this before packing, and when installing from git.

const { spawnSync } = require("node:child_process");
const { copyFileSync, mkdirSync } = require("node:fs");
const { dirname, resolve } = require("node:path");
const { LIBRARY } = require("./library.cjs");

const root = resolve(__dirname, "../..");
const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");

function cargo(verb, ...args) {
  const done = spawnSync("cargo", [verb, "--locked", "--target-dir", target, ...args], { cwd: root, stdio: "inherit" });
  if (done.error) console.error("Building sqlite-toolcalls needs Rust's cargo on the PATH: see https://rustup.rs");
  if (done.status !== 0) process.exit(1);
}

cargo("build", "--release", "-p", "toolcalls-ext");
mkdirSync(dirname(LIBRARY.packaged), { recursive: true });
copyFileSync(resolve(target, "release", LIBRARY.built), LIBRARY.packaged);
cargo("run", "-p", "toolcalls-notices", "--", resolve(__dirname, "native/THIRD-PARTY-NOTICES"), "toolcalls-ext");
