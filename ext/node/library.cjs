// This platform's library: what cargo calls it, and where the package keeps it.

const { join } = require("node:path");

const { platform, arch } = process;
const built = platform === "win32" ? "toolcalls.dll" : `libtoolcalls.${platform === "darwin" ? "dylib" : "so"}`;

exports.LIBRARY = { built, packaged: join(__dirname, "native", `${platform}-${arch}`, built.replace(/^lib/, "")) };
