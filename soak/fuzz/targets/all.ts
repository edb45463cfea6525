import { factTargets } from "./facts";
import { fileTargets } from "./files";
import { hookTargets } from "./hooks";
import { modelTargets } from "./models";
import { scannerTargets } from "./scanners";
import { wireTargets } from "./wire";

export const targets = [
  ...wireTargets,
  ...factTargets,
  ...scannerTargets,
  ...modelTargets,
  ...hookTargets,
  ...fileTargets,
];
