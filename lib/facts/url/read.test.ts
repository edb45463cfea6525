import { expect, test } from "vitest";
import { urlFacts } from "./read";

test.each([
  ["HTTPS://User:pw@Example.COM.:443/a/../b", "example.com", "https://example.com/b"],
  ["example.com:8080/x", "example.com", "http://example.com:8080/x"],
  ["https://trusted.com@evil.example", "evil.example", "https://evil.example/"],
  ["https://bücher.example", "xn--bcher-kva.example", "https://xn--bcher-kva.example/"],
  ["git://Example.com/repo", "example.com", "git://example.com/repo"],
  ["http://8.8.8.8", "8.8.8.8", "http://8.8.8.8/"],
])("%s is public, at %s", (text, host, normalised) => {
  expect(urlFacts([text])).toMatchObject({ hosts: [host], urls: [normalised], private: false });
});

test.each([
  "http://localhost.:3000",
  "http://app.localhost",
  "http://intranet/wiki",
  "http://db.internal",
  "http://2130706433",
  "http://0x7f.1",
  "http://0",
  "gopher://0177.0.0.1",
  "http://①②⑦.0.0.1",
  "http://10.1.2.3",
  "http://100.64.0.1",
  "http://169.254.0.9",
  "http://[::1]",
  "http://[::ffff:192.168.0.1]",
  "http://[fd00::1]",
  "file:///etc/passwd",
  "http://",
])("%s counts as private", (text) => {
  expect(urlFacts(["https://example.com", text]).private).toBe(true);
});

test("a host that parsers disagree on passes neither an allow list nor a deny list", () => {
  expect(urlFacts(["https://good.example\\@evil.example/"]).hosts).toEqual([
    "good.example",
    "evil.example",
    "",
  ]);
});

test("a host too long for DNS is not sure, and is not encoded", () => {
  const host = Array.from({ length: 400 }, (_, at) => String.fromCharCode(0x4e00 + at)).join("");

  for (const url of [`http://${host}.com`, `http:/\t/${host}.com`, `git://${host}.com`]) {
    expect(urlFacts([url])).toMatchObject({ hosts: [""], private: true });
  }
  expect(urlFacts([`FILE://${host}/a`, `javascript:${host}`]).schemes).toEqual(["file", "javascript"]);
  expect(urlFacts([`https://u:${host}@example.com/${host}`]).hosts).toEqual(["example.com"]);
});
