// Diagnostics, each with buttons that follow its help.

import { type Target, targets } from "spvx";
import { button, byId, element } from "./dom.js";
import type { Field } from "./fields.js";
import { chooseTarget } from "./options.js";
import type { Outcome, ReadModule, Report } from "./translate.js";

export interface Remedies {
  /** The controls that a report's help may name. */
  fields: (report: Report) => Field[];
  reveal: (field: Field) => void;
  saveRepaired: (module: ReadModule) => void;
  addStage: () => void;
}

const TARGET_ADVICE = RegExp(`\\buse (${targets.join("|")})\\b(?: with \`--allow ([\\w,-]+)\`)?`, "g");
const ENTRY_ADVICE = "On this page, close a file with its ×, or choose another entry point in its menu.";

export function showReports({ reports, output, modules }: Outcome, remedies: Remedies): void {
  const shown = reports.map((report) => {
    const [headline] = report.rendered.split("\n", 1);
    const lines = [element("b", {}, [headline]), report.rendered.slice(headline.length)];
    const text = element("pre", { className: report.severity }, lines);
    const repairable = modules.filter((module) => module !== undefined).filter((own) => needsRepair(report, own));
    const repairs = repairable.map((module) => button("Save it repaired", () => remedies.saveRepaired(module)));
    const help = report.help ?? "";
    return element("article", {}, [
      text,
      ...(help.includes("--entry") ? [element("p", {}, [ENTRY_ADVICE])] : []),
      ...targetButtons(report, remedies),
      ...flagButtons(report, remedies),
      ...(/`(spvx )?link`/.test(help) ? [button("Add a stage to link…", remedies.addStage)] : []),
      ...repairs,
    ]);
  });
  const panel = byId("diagnostics", HTMLElement);
  panel.replaceChildren(...(shown.length ? shown : [element("p", {}, ["None."])]));
  panel.scrollTo(0, 0);
  byId("diagnostics-title", HTMLElement).textContent = output ? "Diagnostics" : "Not translated";
}

function needsRepair({ help, rendered }: Report, { name }: ReadModule): boolean {
  return Boolean(help?.includes("`spvx repair`")) && rendered.includes(` ${name}`);
}

/** One for each target in the help, which also allows what that target needs. */
function targetButtons(report: Report, { fields }: Remedies): HTMLElement[] {
  return Array.from((report.help ?? "").matchAll(TARGET_ADVICE), ([, target, codes]) =>
    button(codes ? `Use ${target} with --allow ${codes}` : `Use ${target}`, () => {
      if (codes)
        fields(report)
          .find(({ flag }) => flag.name === "allow")
          ?.choose(codes.split(","));
      chooseTarget(target as Target);
    }),
  );
}

/** One for each flag in the help. It sets the flag if the help gives the whole value, and otherwise leads to it. */
function flagButtons(report: Report, { fields, reveal }: Remedies): HTMLElement[] {
  const buttons = new Map<string, HTMLElement>();
  // A flag that goes with another target does not help on this one.
  const help = (report.help ?? "").replace(TARGET_ADVICE, "");
  for (const [whole, name, value] of help.matchAll(/--([a-z][a-z\d-]*)(?:[ =]([\w,-]+)(?=`))?/g)) {
    const field = fields(report).find(({ flag }) => flag.name === name);
    const values = value?.split(",") ?? [];
    if (!field) continue;
    const made = field.offers(values)
      ? button(`Use ${whole}`, () => field.choose(values))
      : button(`Set --${name}…`, () => reveal(field));
    buttons.set(made.textContent, made);
  }
  return [...buttons.values()];
}
