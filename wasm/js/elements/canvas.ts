/** Shows the renderer's HTML, changing only the nodes that differ, so that focus, selection and scrolling survive. */

interface Policy {
  createHTML(html: string): string;
}

let policy: Policy | undefined;

function parse(html: string): DocumentFragment {
  const { trustedTypes } = globalThis as { trustedTypes?: { createPolicy(name: string, rules: Policy): Policy } };
  // The renderer escapes all text, so its HTML is what a Trusted Types policy would make of it.
  const rules = { createHTML: (rendered: string) => rendered };
  policy ??= trustedTypes?.createPolicy("toolcalls", rules) ?? rules;
  const template = document.createElement("template");
  template.innerHTML = policy.createHTML(html);
  return template.content;
}

/** Every fold, by a name that outlasts a redrawing: its call's id or else its heading, and its place among the like. */
function* folds(root: ParentNode): Generator<[string, HTMLDetailsElement]> {
  const counts = new Map<string, number>();
  for (const fold of root.querySelectorAll("details")) {
    const { id } = fold.parentElement?.dataset ?? {};
    const owner = id ?? `${fold.closest<HTMLElement>("[data-id]")?.dataset.id} ${fold.firstChild?.textContent}`;
    const count = (counts.get(owner) ?? 0) + 1;
    counts.set(owner, count);
    yield [`${count} ${owner}`, fold];
  }
}

function morph(shown: Node, wanted: Node): void {
  const children = [...wanted.childNodes];
  while (shown.childNodes.length > children.length) shown.lastChild?.remove();
  children.forEach((child, index) => {
    const old = shown.childNodes[index];
    if (!old) shown.appendChild(child);
    else if (old.isEqualNode(child)) return;
    else if (old instanceof Element && child instanceof Element && old.tagName === child.tagName) {
      for (const { name } of [...old.attributes]) if (!child.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of child.attributes) old.setAttribute(name, value);
      morph(old, child);
    } else old.replaceWith(child);
  });
}

export class Canvas {
  /** Whether each fold was open as the renderer drew it. */
  #drawn = new Map<string, boolean>();
  /** The folds that the reader has opened or closed. */
  readonly #chosen = new Map<string, boolean>();

  constructor(private readonly root: Element | ShadowRoot) {}

  show(html: string): void {
    for (const [name, { open }] of folds(this.root)) {
      if (this.#chosen.has(name) || open !== this.#drawn.get(name)) this.#chosen.set(name, open);
    }
    const wanted = parse(html);
    this.#drawn = new Map();
    for (const [name, fold] of folds(wanted)) {
      this.#drawn.set(name, fold.open);
      fold.open = this.#chosen.get(name) ?? fold.open;
    }
    morph(this.root, wanted);
  }
}
