// On real transcripts, picked files and their archive must show the same sessions.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "./browser.mjs";
import { MODES } from "./viewer-support.mjs";

const corpus = process.env.TOOLCALLS_CORPUS;

/** Visits each session. This runs in the page. */
async function describeSessions() {
  const sessions = {};
  for (const link of document.querySelectorAll(".sidebar nav a")) {
    link.click();
    while (!link.ariaCurrent || document.querySelector(".export > button").disabled) {
      await new Promise((resolve) => setTimeout(resolve));
    }
    const rows = document.querySelector("agent-transcript")?.messages ?? [];
    sessions[link.hash] = {
      link: link.textContent,
      heading: document.querySelector(".heading").textContent.replace(/[\d,]+ problems?$/, ""),
      rows: rows.map(({ tools, body }) => (tools ? `${tools.name} ${tools.status}` : body?.slice(0, 40))),
    };
  }
  return sessions;
}

test("files and their archive look the same", { skip: !corpus && "TOOLCALLS_CORPUS is not set" }, async (t) => {
  const browser = await launch();
  const seen = {};
  await t.test("both are visited", async (t) => {
    for (const [mode, show] of Object.entries(MODES)) {
      seen[mode] = await (await show(t, browser, corpus)).evaluate(describeSessions);
    }
  });
  await browser.close();
  assert.notEqual(Object.keys(seen.files).length, 0);
  assert.deepEqual(seen.files, seen.archive);
});
