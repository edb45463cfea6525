import { at, listAt, textAt } from "../tree";

export const pathOf = (name: unknown) =>
  listAt(name).map((part) => textAt(at(part, "Identifier") ?? part, "value"));

/** Such a name looks like a list of columns. */
export const isObjectName = (node: unknown, key: string) =>
  /(^|_)name$|^(TableName|names|tables|columns)$/.test(key) &&
  (at(node, 0, "Identifier") ?? at(node, 0, 0, "Identifier"));
