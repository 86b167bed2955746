import type { Command } from "commander";
import { RarefitError, showAll } from "../data/errors.ts";
import { MULTI_LABEL_METHODS } from "./names.ts";

/** The flags that name one column, class, sheet, file or method. A later setting, such as `--seed`, overrides an earlier one. */
const SINGLE_VALUE_FLAG = /<(?:column|class|file)>$|^--(?:sheet|method) /;

/**
 * Makes `command` throw `INVALID_OPTION` if such a flag is given different values, of which Commander would keep only
 * the last. For a multi-label method, the values of `--label` are joined into one list.
 */
export function rejectRepeatedOptions(command: Command): void {
  for (const option of command.options.filter(({ flags }) => SINGLE_VALUE_FLAG.test(flags))) {
    const values = new Set<string>();
    command.on(`option:${option.name()}`, (value: string) => values.add(value));
    command.hook("preAction", () => {
      if (values.size <= 1) return;
      const isLabelList =
        option.name() === "label" && (MULTI_LABEL_METHODS as readonly unknown[]).includes(command.opts().method);
      if (!isLabelList)
        throw new RarefitError("INVALID_OPTION", `${option.long} takes one value, but got ${showAll([...values])}.`);
      command.setOptionValue("label", [...values].join(","));
    });
  }
}
