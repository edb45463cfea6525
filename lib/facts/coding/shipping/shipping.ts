import type { Step } from "../../shell/step";
import { deploys } from "./deploying";
import { publishes } from "./publishing";
import { meaningOf, type Shipping, taskNamesOf, verbOfUnknownProgram } from "./task-names";

const REHEARSES =
  /(^| )(--dry-?run(=(true|client|server))?|--help|--snapshot|--(syntax-)?check|--version$)( |$)/;
const DOES_NOT_REHEARSE = /--no-dry-?run|--dry-?run[= ](false|none)/;

/** Whether it publishes or deploys, by what its task is called or by what its program is known to do. */
export function shippingOf(step: Step): Shipping | undefined {
  // A script need not heed `--dry-run`.
  const byName = taskNamesOf(step).map(meaningOf).find(Boolean);
  if (byName || isRehearsal(step)) return byName;
  if (publishes(step)) return "publishes";
  return deploys(step) ? "deploys" : meaningOf(verbOfUnknownProgram(step));
}

function isRehearsal({ args }: Step): boolean {
  const line = args.flatMap(({ text }) => (/\s/.test(text) ? [] : text)).join(" ");
  return REHEARSES.test(line) && !DOES_NOT_REHEARSE.test(line);
}
