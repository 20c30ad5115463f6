// Compiles the extension into the package. npm runs this before packing, and when installing from git.

const { spawnSync } = require("node:child_process");
const { copyFileSync, mkdirSync } = require("node:fs");
const { dirname, resolve } = require("node:path");
const { LIBRARY } = require("./library.cjs");

const root = resolve(__dirname, "../..");
const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
const args = ["build", "--release", "--locked", "-p", "toolcalls-ext", "--target-dir", target];
const cargo = spawnSync("cargo", args, { cwd: root, stdio: "inherit" });
if (cargo.error) console.error("Building sqlite-toolcalls needs Rust's cargo on the PATH: see https://rustup.rs");
if (cargo.status !== 0) process.exit(1);

mkdirSync(dirname(LIBRARY.packaged), { recursive: true });
copyFileSync(resolve(target, "release", LIBRARY.built), LIBRARY.packaged);
