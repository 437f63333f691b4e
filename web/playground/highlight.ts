import Prism from "prismjs";
import "prismjs/components/prism-c.js";
import "prismjs/components/prism-glsl.js";
import "prismjs/components/prism-hlsl.js";
import { element } from "./dom.js";

/** Beyond this many characters, colours would hold the page up. */
const MAX_HIGHLIGHTED = 500_000;

export function highlight(source: string, language: "glsl" | "hlsl"): HTMLElement {
  const tokens = source.length > MAX_HIGHLIGHTED ? source : Prism.tokenize(source, Prism.languages[language]);
  return element("code", "", nodes(tokens));
}

function nodes(tokens: Prism.TokenStream): (Node | string)[] {
  if (Array.isArray(tokens)) return tokens.flatMap(nodes);
  return [typeof tokens === "string" ? tokens : element("span", `token ${tokens.type}`, nodes(tokens.content))];
}
