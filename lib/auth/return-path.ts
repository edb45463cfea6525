const ANY_ORIGIN = "http://console.invalid";

/** Where to go after signing in: `wanted` if it is a page of this console, and never another site. */
export function safeReturnPath(wanted: unknown): string {
  if (typeof wanted !== "string" || !wanted.startsWith("/") || !URL.canParse(wanted, ANY_ORIGIN)) return "/";

  const { origin, pathname, search } = new URL(wanted, ANY_ORIGIN);
  const isPage = origin === ANY_ORIGIN && !/^\/(\/|api\/|sign-in)/.test(pathname);
  return isPage ? pathname + search : "/";
}

export function signInPath(returnTo: unknown): string {
  const next = safeReturnPath(returnTo);
  return next === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next })}`;
}
