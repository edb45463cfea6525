const RETRY_MS = 1000;
/** From a Gatehouse that is starting or stopping, or from a proxy that cannot reach it. */
const AWAY = [502, 503];

/**
 * Makes a refresh of the page wait out an outage, and returns what undoes that. Next has no setting for it: it
 * answers a refused refresh by loading the browser's error page, and one that is cut midway by throwing away
 * the page with whatever was typed there.
 */
export function makeRefreshesPatient(): () => void {
  const plainFetch = window.fetch;
  window.fetch = (input, init) =>
    isRefresh(input, init)
      ? fetchWhole(() => plainFetch(input, init), init?.signal)
      : plainFetch(input, init);
  return () => {
    window.fetch = plainFetch;
  };
}

/** Only reads of the page that is shown. An action is never sent twice. */
function isRefresh(input: RequestInfo | URL, init: RequestInit = {}): boolean {
  if (input instanceof Request || (init.method ?? "GET") !== "GET") return false;
  return new Headers(init.headers).has("rsc") && new URL(input, location.href).pathname === location.pathname;
}

async function fetchWhole(send: () => Promise<Response>, signal?: AbortSignal | null): Promise<Response> {
  for (;;) {
    try {
      const response = await send();
      await response.clone().arrayBuffer();
      if (!AWAY.includes(response.status)) return response;
    } catch {
      signal?.throwIfAborted();
    }
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
}
