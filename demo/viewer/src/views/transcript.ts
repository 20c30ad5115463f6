/** `<agent-transcript>`, fitted to this page. */

import { h } from "../dom";
import { time } from "../words";

const sheet = new CSSStyleSheet();
sheet.replaceSync(".tc-call, summary, a { scroll-margin-top: var(--below-bar); }");

export function transcriptElement(): HTMLElementTagNameMap["agent-transcript"] {
  const element = h("agent-transcript");
  const root = element.shadowRoot as ShadowRoot;
  root.adoptedStyleSheets.push(sheet);
  new MutationObserver(() => localiseTimes(root)).observe(root, { childList: true, subtree: true });
  return element;
}

/** The renderer writes UTC, and the rest of the page is in the reader's time. */
function localiseTimes(root: ShadowRoot): void {
  for (const stamp of root.querySelectorAll("time")) {
    const local = time(stamp.dateTime, "dayAndMinute");
    if (local && stamp.textContent !== local) stamp.textContent = local;
  }
}
