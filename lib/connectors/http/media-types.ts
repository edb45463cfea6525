export const JSON_TYPE = "application/json";
export const FORM_TYPE = "application/x-www-form-urlencoded";
export const MULTIPART_TYPE = "multipart/form-data";
export const BINARY_TYPE = "application/octet-stream";

/** Lower case, without parameters. */
export function essenceOf(mediaType: string): string {
  return (mediaType.split(";", 1)[0] ?? "").trim().toLowerCase();
}

export function isJsonType(mediaType: string): boolean {
  return /[/+]json$/.test(essenceOf(mediaType));
}

export function isTextType(mediaType: string): boolean {
  return /^text\/|[/+-](xml|yaml|ndjson|jsonl|javascript|graphql|sql|urlencoded)$/.test(essenceOf(mediaType));
}

/** One type, fit for a header: no wildcard, list or line break. */
export function isConcreteType(mediaType: string): boolean {
  return /^[\w.+-]+\/[\w.+-]+( *;[\x20-\x7e]*)?$/.test(mediaType);
}
