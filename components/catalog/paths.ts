export const sourcePath = (id: string) => `/catalog/sources/${id}`;

export const toolPath = (id: string) => `/catalog/tools/${id}`;

/** The sources that wait their turn after this one travel in `then`. */
export function setupPath(
  step: "confirm" | "grant",
  [id = "", ...waiting]: string[],
  cursor?: string,
): string {
  const query = new URLSearchParams();
  if (waiting.length > 0) query.set("then", waiting.join(","));
  if (cursor) query.set("cursor", cursor);
  return `${sourcePath(id)}/${step}${query.size > 0 ? `?${query}` : ""}`;
}

export function waitingIn(then: string | undefined): string[] {
  return then?.match(/\w+/g) ?? [];
}
