export const NO_ANSWER = { message: "Gatehouse did not answer. Check the connection and try again." };

/** Posts to a route that answers in lines of JSON, and gives each as it arrives. A refusal is one line. */
export async function* postForLines<Line>(
  path: string,
  body: string,
  signal: AbortSignal,
): AsyncGenerator<Line> {
  const response = await fetch(path, { method: "POST", body, signal });
  if (!response.ok || !response.body) return yield await response.json();

  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}
