import type { ASTNode } from "@marcbachmann/cel-js";
import type { RuleMistake } from "./rule";
import { childrenOf, parseExpression, pathOf } from "./syntax";

type Found = Omit<RuleMistake, "path">;

/** What a variable's values look like. */
const FORMS: { of: RegExp; form: RegExp; hint: string }[] = [
  {
    of: /^facts\.sql\.(kinds|schemas|columns|\w*[fF]unctions|\w*[tT]ables)$/,
    form: /^[^A-Z.]*$/,
    hint: "names in lower case, without a schema or table before them",
  },
  {
    of: /^facts\.shell\.programs$/,
    form: /^[^A-Z/ ]*$/,
    hint: "plain names in lower case, without a folder or arguments",
  },
  { of: /^facts\.(shell|url)\.hosts$/, form: /^[^A-Z/]*$/, hint: "bare hosts in lower case" },
  { of: /^facts\.url\.schemes$/, form: /^[^A-Z:]*$/, hint: "schemes such as 'https'" },
  { of: /^facts\.path\.extensions$/, form: /^(\.[^A-Z.]*)?$/, hint: "extensions such as '.pem'" },
  { of: /^tool\.effect$/, form: /^(read|write|destructive)$/, hint: "'read', 'write' or 'destructive'" },
  { of: /^tool\.zone$/, form: /^(internal|trusted|external)$/, hint: "'internal', 'trusted' or 'external'" },
];

/** Finds texts that are compared with a variable that never holds them: such a rule would silently never apply. */
export function impossibleValues(source: string): Found[] {
  const root = parseExpression(source);
  return root ? search(root, new Map()) : [];
}

/** `items` gives the list behind each macro's variable, as behind `t` in `facts.sql.tables.exists(t, …)`. */
function search(node: ASTNode, items: Map<string, string>): Found[] {
  const nameOf = (operand: ASTNode) => {
    const name = pathOf(operand)?.join(".") ?? "";
    return items.get(name) ?? name;
  };

  if (node.op === "rcall") {
    const [, list, [variable, ...body]] = node.args;
    if (variable?.op === "id" && body.length > 0) {
      const inner = new Map(items).set(variable.args, nameOf(list));
      return [...search(list, items), ...body.flatMap((part) => search(part, inner))];
    }
  }

  const within = childrenOf(node).flatMap((child) => search(child, items));
  if (node.op !== "in" && node.op !== "==" && node.op !== "!=") return within;
  const [left, right] = node.args;
  return [...misfits(left, nameOf(right)), ...misfits(right, nameOf(left)), ...within];
}

function misfits(node: ASTNode, name: string): Found[] {
  if (node.op === "list") return node.args.flatMap((item) => misfits(item, name));
  const expected = FORMS.find(({ of }) => of.test(name));
  if (!expected || node.op !== "value" || typeof node.args !== "string") return [];
  if (expected.form.test(node.args)) return [];
  return [{ message: `This never matches: ${name} holds ${expected.hint}.`, ...node.range }];
}
