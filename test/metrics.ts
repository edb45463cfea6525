/** Scrapes a gate once. The function that it returns reads a series, named with its labels, and fails if there is none. */
export async function scrapeMetrics(url: string, token: string): Promise<(series: string) => number> {
  const response = await fetch(new URL("/api/metrics", url), {
    headers: { authorization: `Bearer ${token}` },
  });
  const lines = (await response.text()).split("\n");
  return (series) => {
    const line = lines.find((each) => each.startsWith(`${series} `));
    if (!line) throw new Error(`The metrics (HTTP ${response.status}) have no ${series}.`);
    return Number(line.slice(series.length));
  };
}
