import fc from "fast-check";
import { expect, test } from "vitest";
import { isUnsendable } from "./guards";
import { Endpoint } from "./request";

const ORIGIN = "http://api.test";
const endpointOf = (path, placements, rest = {}, settings = {}) =>
  new Endpoint(
    { method: "GET", path, arguments: placements, ...rest },
    { url: `${ORIGIN}/v1/`, ...settings },
  );

const pieces = [
  ".",
  "..",
  "/",
  "\\",
  "%2e",
  "%2F",
  "%25",
  "?",
  "#",
  "&",
  ";",
  "=",
  "\r\n",
  "．",
  " ",
  "key",
  "_method",
  "[",
  "]",
  "a",
  "홍",
];
const hostile = fc.array(fc.constantFrom(...pieces), { maxLength: 4 }).map((parts) => parts.join(""));

/** Checks each request that was built, and that enough were for the property to mean something. */
function forBuilt(endpoint, args, check) {
  let built = 0;
  const property = fc.property(args, (values) => {
    try {
      check(endpoint.build(values, "secret"), values);
      built++;
    } catch (error) {
      if (!isUnsendable(error)) throw error;
    }
  });
  fc.assert(property, { seed: 4, numRuns: 1500 });
  expect(built).toBeGreaterThan(100);
}

test.each([
  ["path", "simple", false, "a,b", "R,1,G,2"],
  ["path", "simple", true, "a,b", "R=1,G=2"],
  ["path", "label", false, ".a,b", ".R,1,G,2"],
  ["path", "label", true, ".a.b", ".R=1.G=2"],
  ["path", "matrix", false, ";c=a,b", ";c=R,1,G,2"],
  ["path", "matrix", true, ";c=a;c=b", ";R=1;G=2"],
  ["query", "form", false, "?c=a,b", "?c=R,1,G,2"],
  ["query", "form", true, "?c=a&c=b", "?R=1&G=2"],
  ["query", "spaceDelimited", false, "?c=a%20b", "?c=R%201%20G%202"],
  ["query", "pipeDelimited", false, "?c=a%7Cb", "?c=R%7C1%7CG%7C2"],
  ["query", "deepObject", true, "?c%5B0%5D=a&c%5B1%5D=b", "?c%5BR%5D=1&c%5BG%5D=2"],
])("%s, %s, explode %s", (place, style, explode, list, object) => {
  const endpoint = endpointOf(place === "path" ? "/{c}" : "/", {
    c: { in: place, name: "c", style, explode },
  });
  expect(endpoint.build({ c: ["a", "b"] }).path).toBe(`/v1/${list}`);
  expect(endpoint.build({ c: { R: 1, G: 2 } }).path).toBe(`/v1/${object}`);
});

test("a path argument stays in its segment, even for a server that decodes twice", () => {
  const endpoint = endpointOf("/users/{id}/posts", { id: { in: "path", name: "id" } });
  forBuilt(endpoint, fc.record({ id: hostile }), ({ origin, path }, { id }) => {
    expect(origin).toBe(ORIGIN);
    expect(new URL(path, ORIGIN).pathname.split("/").map(decodeURIComponent)).toEqual([
      "",
      "v1",
      "users",
      id,
      "posts",
    ]);
    expect(unescape(unescape(path))).toMatch(/^\/v1\/users\/(?!\.{0,2}[/;])[^/\\]+\/posts$/);
  });
});

test("allowSlashes admits an encoded slash, and still no climbing", () => {
  const endpoint = endpointOf("/{id}", { id: { in: "path", name: "id" } }, {}, { allowSlashes: true });
  expect(endpoint.build({ id: "group/project" }).path).toBe("/v1/group%2Fproject");
  expect(() => endpoint.build({ id: "a/../b" })).toThrow("path segment");
});

test("query values arrive as given, and nothing stands in for the key or another parameter", () => {
  const endpoint = endpointOf(
    "/",
    { a: { in: "query", name: "a", allowReserved: true }, filter: { in: "query", name: "filter" } },
    { credential: [{ in: "query", name: "key" }] },
  );
  const args = fc.record({ a: hostile, filter: fc.dictionary(hostile, hostile, { maxKeys: 2 }) });
  forBuilt(endpoint, args, ({ path }, { a, filter }) => {
    const query = new URL(path, ORIGIN).searchParams;
    expect([...query]).toEqual([["a", a], ...Object.entries(filter), ["key", "secret"]]);
    expect([query.getAll("key"), query.getAll("a"), query.getAll("_method")]).toEqual([["secret"], [a], []]);
  });
});

test("no value adds a header or a cookie", () => {
  const endpoint = endpointOf("/", { h: { in: "header", name: "X-Note" }, c: { in: "cookie", name: "c" } });
  const args = fc.record({
    h: hostile,
    c: fc.oneof(hostile, fc.dictionary(hostile, hostile, { minKeys: 1 })),
  });
  forBuilt(endpoint, args, ({ headers }) => {
    expect(Object.keys(headers).sort()).toEqual(["accept", "cookie", "user-agent", "x-note"]);
    expect(headers["x-note"]).toMatch(/^[ -~]*$/);
    expect(headers.cookie).toMatch(/^c=[^;\s]*$/);
  });
});
