/** A sentence that starts with a JSON pointer, as the schema's check writes it, or with the path of a mask. */
const ABOUT_ARGUMENT = /^(?:\/|arguments\.)([^\s/.:]+)(\S*?):? (.+)$/s;

/** What a refused edit says about each of these arguments. Empty if it also names another. */
export function faultsByArgument(refusal: string, names: string[]): Map<string, string> {
  const faults = new Map<string, string>();
  for (const sentence of refusal.split(/(?<=\.) (?=\/)/)) {
    const [, name, within, advice = ""] = ABOUT_ARGUMENT.exec(sentence) ?? [];
    if (name === undefined) continue;
    if (!names.includes(name)) return new Map();
    const fault = within ? `${within} ${advice}` : advice.charAt(0).toUpperCase() + advice.slice(1);
    faults.set(name, [faults.get(name), fault].filter(Boolean).join(" "));
  }
  return faults;
}
