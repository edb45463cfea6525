import { parseSync, Visitor } from "oxc-parser";

export interface Import {
  specifier: string;
  /** Written as `import type`, so nothing of it is left at run time. */
  typeOnly: boolean;
}

export interface Module {
  path: string;
  imports: Import[];
  /** Every name that it reads from an object, by a dot or by destructuring. */
  properties: Set<string>;
}

export function readModule(path: string, source: string): Module {
  const imports: Import[] = [];
  const properties = new Set<string>();
  const add = (specifier: unknown, typeOnly: boolean) => {
    if (typeof specifier === "string") imports.push({ specifier, typeOnly });
  };

  new Visitor({
    ImportDeclaration: (node) => add(node.source.value, node.importKind === "type"),
    ExportAllDeclaration: (node) => add(node.source.value, node.exportKind === "type"),
    ExportNamedDeclaration: (node) => add(node.source?.value, node.exportKind === "type"),
    ImportExpression: ({ source }) => add(source.type === "Literal" && source.value, false),
    TSImportType: (node) => add(node.source.value, true),
    MemberExpression({ property, computed }) {
      if (!computed && property.type === "Identifier") properties.add(property.name);
    },
    ObjectPattern(pattern) {
      for (const entry of pattern.properties) {
        if (entry.type === "Property" && entry.key.type === "Identifier") properties.add(entry.key.name);
      }
    },
  }).visit(parseSync(path, source).program);
  return { path, imports, properties };
}
