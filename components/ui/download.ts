/** Saves a text as a file, without asking the server. */
export function download({ fileName, text }: { fileName: string; text: string }, type: string): void {
  const href = `data:${type};charset=utf-8,${encodeURIComponent(text)}`;
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
}
