import { at, fieldsOf, listAt, textAt, unwrap } from "../tree";
import { pathOf } from "./names";

/** The columns that a statement fills or alters. The tree has them as plain names, not as expressions. */
export function columnsTargetedBy(type: string, body: unknown): string[] {
  switch (type) {
    case "Insert":
      return filledBy(body);
    case "Merge":
      return listAt(body, "clauses").flatMap((clause) => filledBy(at(clause, "action", "Insert")));
    case "AlterTable":
      return listAt(body, "operations").flatMap(alteredBy);
    default:
      return [];
  }
}

const filledBy = (insert: unknown) => listAt(insert, "columns").flatMap((name) => pathOf(name).slice(-1));

/** Each operation has its own word for the name: `column_names`, `col_name`, `old_name` and more. */
function alteredBy(operation: unknown): string[] {
  const [type, fields] = unwrap(operation);
  if (!type.endsWith("Column")) return [];
  return fieldsOf(fields)
    .filter(([key]) => /_names?$/.test(key))
    .flatMap(([, names]) => names)
    .map((name) => textAt(name, "value"));
}
