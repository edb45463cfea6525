import { expect, inject, it } from "vitest";
import { temporaryFolder } from "@/test/temporary-folder";
import { withClient } from "./client";
import { checkReachable } from "./reach";

function changed(change) {
  const url = new URL(inject("postgresUrl"));
  change(url);
  return url.href;
}

it.each([
  ["the user name or password is wrong", () => changed((url) => Object.assign(url, { password: "hunter2" }))],
  [
    "the database that it names does not exist",
    () => changed((url) => Object.assign(url, { pathname: "x" })),
  ],
  [
    "the socket or certificate file that it names does not exist",
    () => changed((url) => url.searchParams.set("host", temporaryFolder())),
  ],
  [
    "it is not a valid URL. Percent-encode special characters in the password",
    () => "postgresql://user:hunter2#more@localhost/gate",
  ],
])("says only that %s", async (cause, url) => {
  await expect(checkReachable(url(), "DATABASE_URL")).rejects.toMatchObject({
    message: `Cannot connect to DATABASE_URL: ${cause}.`,
  });
});

it("refuses a database that could not store every name", async () => {
  await withClient(inject("postgresUrl"), (client) =>
    client.query(
      "CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1' LOCALE_PROVIDER libc LOCALE 'C'",
    ),
  );
  const url = changed((url) => Object.assign(url, { pathname: "latin" }));
  await expect(checkReachable(url, "DATABASE_URL")).rejects.toThrow("a database in LATIN1");
});
