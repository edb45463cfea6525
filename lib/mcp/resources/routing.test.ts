import fc from "fast-check";
import { expect, test } from "vitest";
import { ownerOf, qualify, readQualified, toClaims } from "./routing";

const claimant = (sourceName, zone, uris = [], templates = []) => ({
  source: { sourceName, zone },
  claims: toClaims(uris, templates),
});

const docs = claimant("docs", "internal", ["file:///readme"], ["file:///docs/{name}"]);
const code = claimant("code", "internal", ["file:///readme"], ["file:///{path}"]);
const web = claimant(
  "web",
  "external",
  ["web://home", "file:///readme"],
  ["web://page/{id}", "file:///{path}", "{uri}"],
);
const sick = { source: { sourceName: "sick", zone: "internal" }, claims: undefined };

test.each([
  ["a listed URI goes to its lister", "web://home", [docs, web], "web"],
  ["the older of two listers wins", "file:///readme", [docs, code], "docs"],
  ["the longest template wins", "file:///docs/a", [code, docs], "docs"],
  ["a scheme belongs to the most trusted zone", "file:///secret", [web, docs], "docs"],
  ["an outside source gets what fits its template", "web://page/1", [docs, web], "web"],
  ["an outside source gets no guess", "web://intranet", [web], undefined],
  ["a template without a scheme claims nothing", "crm://customer/1", [web], undefined],
  ["the only inside source gets a guess", "crm://customer/1", [web, docs], "docs"],
  ["two inside sources get none", "crm://customer/1", [docs, code], undefined],
  ["a sick inside source keeps its possible URIs from outside", "file:///secret", [sick, web], undefined],
  ["a sick source does not block what another lists", "web://home", [sick, web], "web"],
])("%s", (_name, uri, claimants, owner) => {
  expect(ownerOf(uri, claimants)?.sourceName).toBe(owner);
});

test("a qualified URI gives back its source and its own URI", () => {
  const roundTrip = fc.property(fc.string({ unit: "binary" }), (uri) => {
    expect(readQualified(qualify(docs.source, uri))).toEqual({ sourceName: "docs", uri });
  });
  fc.assert(roundTrip, { seed: 1 });
});
