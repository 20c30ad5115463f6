// Adds each line of the files in a folder, and each longer string in them, as a file of its own.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const folder = process.argv[2];
const parts = readdirSync(folder).flatMap((name) => {
  const text = readFileSync(join(folder, name), "utf8");
  const strings = text.match(/"(?:[^"\\\n]|\\.)*"/g) ?? [];
  return [...text.split("\n"), ...strings.filter((string) => string.length > 20).map((string) => JSON.parse(string))];
});
for (const [index, part] of [...new Set(parts)].entries()) writeFileSync(join(folder, `part-${index}`), part);
