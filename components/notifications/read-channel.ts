const SETTINGS = [
  ...["channel", "token", "signingSecret", "apiUrl", "users"],
  ...["host", "port", "tls", "user", "password", "from", "to"],
  ...["url", "secret"],
];

const listIn = (text: string) =>
  text
    .split(/[,;\n]/)
    .map((item) => item.trim())
    .filter(Boolean);

const readers: Record<string, (text: string) => unknown> = {
  port: (text) => (/^\s*\d+\s*$/.test(text) ? Number(text) : text),
  to: listIn,
  users: (text) =>
    Object.fromEntries(
      listIn(text).map((line) => {
        const [id, ...address] = line.split(/[\s:=]+/);
        return [id, address.join(" ")];
      }),
    ),
};

/** The form as the server takes it. An empty field is left out, or is null if it is one of `hidden`, which are stored. */
export function readChannel(data: FormData, kind: string, hidden: string[]): object {
  const fields = Object.fromEntries(data) as Record<string, string>;
  // Without a user name, a stored password has no use.
  const kept = hidden.filter((key) => key !== "password" || fields.user?.trim());
  const settings = SETTINGS.flatMap((key) => {
    const text = fields[key] ?? "";
    if (text.trim()) return [[key, readers[key]?.(text) ?? text]];
    return kept.includes(key) ? [[key, null]] : [];
  });
  return {
    name: fields.name,
    events: data.getAll("events"),
    groups: listIn(fields.groups ?? ""),
    settings: { kind, ...Object.fromEntries(settings) },
  };
}
