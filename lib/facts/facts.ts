import type { Effect, Zone } from "@/lib/db/generated/enums";
import { codingFields } from "./coding/fields";
import { emptyValues, type ValuesOf } from "./fields";
import { pathFields } from "./path/fields";
import { shellFields } from "./shell/fields";
import { sqlFields } from "./sql/fields";
import type { Lineage } from "./sql/lineage";
import { urlFields } from "./url/fields";

/** What rules see as `facts`. Browser code may import this file. */
export const factFields = {
  sql: sqlFields,
  shell: shellFields,
  url: urlFields,
  path: pathFields,
  coding: codingFields,
};

export type Facts = { [Group in keyof typeof factFields]: ValuesOf<(typeof factFields)[Group]> };

export const NO_FACTS: Facts = {
  sql: emptyValues(sqlFields),
  shell: emptyValues(shellFields),
  url: emptyValues(urlFields),
  path: emptyValues(pathFields),
  coding: emptyValues(codingFields),
};

export interface Findings {
  facts: Facts;
  /** What the call would really do, if its arguments say. */
  effect?: Effect;
  /** Where a coding agent's call goes, if its arguments say. */
  zone?: Zone;
  /** Where the values of its result come from, if it has SQL. */
  lineage?: Lineage;
}
