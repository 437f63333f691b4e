// A file that is open, with its own controls: the entry point and the edits.

import { button, element } from "./dom.js";
import { type EditTexts, editFlags } from "./edits.js";
import { Field, group, valuesOf } from "./fields.js";
import type { ReadModule, Request } from "./translate.js";

/** The entry point that was last chosen in each file, by the file's name. */
const choices = new Map<string, string>();

export interface ModuleEvents {
  entryChange: () => void;
  close: (module: OpenModule) => void;
  /** Asks for the same file once more, to link another of its entry points. */
  repeat: (module: OpenModule) => void;
}

export class OpenModule {
  readonly editFields = editFlags.map((flag) => new Field(flag));
  readonly editGroup: HTMLElement;
  readonly chip: HTMLElement;
  /** The label of the entry point that the user chose. */
  choice: string | undefined;
  readonly #entryMenu = element("select", { hidden: true });
  readonly #repeatButton: HTMLButtonElement;

  constructor(
    readonly name: string,
    public bytes: ArrayBuffer,
    on: ModuleEvents,
  ) {
    this.choice = choices.get(name);
    this.editGroup = group(`Edits and limits of ${name}`, this.editFields);
    this.#entryMenu.ariaLabel = `Entry point of ${name}`;
    this.#entryMenu.onchange = () => {
      this.choice = this.#entryMenu.value;
      choices.set(name, this.choice);
      on.entryChange();
    };
    const title = `Link another entry point of ${name}`;
    this.#repeatButton = Object.assign(
      button("+ stage", () => on.repeat(this)),
      { title, hidden: true },
    );
    const close = button("×", () => on.close(this));
    close.ariaLabel = `Close ${name}`;
    this.chip = element("li", {}, [
      element("span", { title: name }, [name]),
      this.#entryMenu,
      this.#repeatButton,
      close,
    ]);
  }

  get request(): Request {
    const { name, bytes, choice } = this;
    return { name, bytes, choice, edits: valuesOf(this.editFields) as EditTexts };
  }

  showEntries(read: ReadModule | undefined): void {
    const labels = read?.choices ?? [];
    this.#entryMenu.replaceChildren(...labels.map((label) => new Option(label, label, false, label === read?.choice)));
    this.#entryMenu.hidden = labels.length < 2;
    this.#repeatButton.hidden = read?.chosen.length !== 1 || new Set(read.entries.map(({ stage }) => stage)).size < 2;
  }
}
