export type Variables = Record<string, string | undefined>;

const REFERENCE = /\$(\$?)\{(?:([A-Za-z_]\w*)\})?/g;

/** Replaces each `${NAME}` once: what a variable holds is never read again. `$${` stands for `${`. */
export function expandVariables(text: string, variables?: Variables): { text: string; faults: string[] } {
  const faults: string[] = [];
  if (!variables) return { text, faults };
  const expanded = text.replace(REFERENCE, (reference, escaped: string, name: string | undefined) => {
    if (escaped) return reference.slice(1);

    const value = name && Object.hasOwn(variables, name) ? variables[name] : undefined;
    if (!name) faults.push(`write a variable as \${NAME}, or $\${ for the two characters themselves`);
    else if (value === undefined) faults.push(unsetCause(name));
    return value ?? reference;
  });
  return { text: expanded, faults };
}

/** Where a character of the expanded text stands in the written one. Within a variable, that is at its `$`. */
export function writtenOffset(written: string, variables: Variables | undefined, offset: number): number {
  let growth = 0;
  for (const { 0: reference, index } of written.matchAll(REFERENCE)) {
    if (offset < index + growth) break;
    const { length } = expandVariables(reference, variables).text;
    if (offset < index + growth + length) return index;
    growth += length - reference.length;
  }
  return offset - growth;
}

export function variablesIn(written: string): string[] {
  return [...written.matchAll(REFERENCE)].flatMap(([, escaped, name]) => (!escaped && name ? [name] : []));
}

export function unsetCause(name: string): string {
  return `the environment variable ${name} is not set`;
}

/** The spelling from which `expandVariables` gives back this very text. */
export function escapeVariables(text: string): string {
  return text.replaceAll("${", () => "$${");
}
