/** The cookies that a response sets, as a Cookie header. */
function cookiesOf(response: Response): string {
  return response.headers
    .getSetCookie()
    .map((cookie) => cookie.split(";")[0])
    .join("; ");
}

/** What a browser must send along with a form to next-auth. */
export async function fetchCsrf(url: string): Promise<{ csrfToken: string; cookie: string }> {
  const response = await fetch(`${url}/api/auth/csrf`);
  return { ...(await response.json()), cookie: cookiesOf(response) };
}

/** Signs in over HTTP. Returns either the session's Cookie header, or the message that the form would show. */
export async function trySignIn(url: string, email: string, password: string, headers = {}) {
  const { csrfToken, cookie } = await fetchCsrf(url);
  const response = await fetch(`${url}/api/auth/callback/credentials`, {
    method: "POST",
    headers: { ...headers, cookie },
    body: new URLSearchParams({ csrfToken, email, password, json: "true" }),
  });
  const error = new URL((await response.json()).url).searchParams.get("error");
  return error ? { error } : { cookie: cookiesOf(response) };
}
