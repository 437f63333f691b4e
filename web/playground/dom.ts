/** A new element. Strings become text, never markup. */
export function element(tag: string, className: string, children: Iterable<Node | string>): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  // One by one, since a large shader has more tokens than a call takes arguments.
  for (const child of children) made.append(child);
  return made;
}

export function byId<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page lacks #${id}`);
  return found;
}

/** Replaces an address that was made here with one for `text`. */
export function replaceUrl(old: string, text: string, type: string): string {
  URL.revokeObjectURL(old);
  return URL.createObjectURL(new Blob([text], { type }));
}
