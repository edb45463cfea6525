/** Next does not tell a page its own URL, so proxy.ts passes it on in this header. */
export const PAGE_PATH_HEADER = "x-gatehouse-page";
