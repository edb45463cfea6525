import { hash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { ExactNumber } from "@/lib/json/value";
import { maskedText, policyWith, profileWith, records, textIn, textResult } from "@/test/masking";
import { excerptOf } from "./excerpt";
import { explainSample } from "./explain";
import { formatPseudonym } from "./masks";
import { maskResult, maskValue } from "./result";

const KEY = `ghp_${"a1B2c3".repeat(6)}`;

function listener() {
  const heard: string[] = [];
  const observer = {
    nextRecord: () => heard.at(-1) !== "|" && heard.push("|"),
    value: (type, raw) => heard.push(`${type}=${raw}`),
    text: (shown) => heard.push(shown),
  };
  return { heard, observer };
}

describe("structure in text", () => {
  test.each([
    [
      '{ "id" : 12345678901234567890, "firstName":"Zorp" , "x":1.50}',
      '{ "id" : 12345678901234567890, "firstName":"Z***" , "x":1.50}',
    ],
    [
      '{"고객명":"홍길동","연락처":"010-9876-1234","생년월일":"1985-03-15"}',
      '{"고객명":"홍**","연락처":"010-****-1234","생년월일":"1985-**-**"}',
    ],
    ['{"a":"\\u00e9 to zorp\\u0040acme.io\\n"}', '{"a":"\\u00e9 to z***@acme.io\\n"}'],
    ['{"body":"{\\"last_name\\":\\"Zorp\\"}"}', '{"body":"{\\"last_name\\":\\"Z***\\"}"}'],
    ['{"phone":1098761234,"password":"hunter2"}', '{"phone":1234,"password":"[hidden:secret]"}'],
    ['{"surname":"Zorp"}\n{"surname":"Quux"}\n', '{"surname":"Z***"}\n{"surname":"Q***"}\n'],
    ['Found:\n```json\n[{"surname": "Zorp"}]\n```', 'Found:\n```json\n[{"surname": "Z***"}]\n```'],
    ['[{"surname":"Zorp"},{"surname":"Qu', '[{"surname":"Z***"},{"surname":"Q***'],
    ['{"a": oops zorp@acme.io, "surname": "Zorp"}', '{"a": oops z***@acme.io, "surname": "Z***"}'],
    [
      "[{'surname': \"O'Zorp\", 'total': Decimal('1.5'), 'n': None}]",
      "[{'surname': \"O***\", 'total': Decimal('1.5'), 'n': None}]",
    ],
    ['{"zorp@acme.io":1,"zed@acme.io":2}', '{"z***@acme.io":1,"z***@acme.io (2)":2}'],
    ['{"columns":["id","surname"],"rows":[[1,"Zorp"]]}', '{"columns":["id","surname"],"rows":[[1,"Z***"]]}'],
    ['{"values":[["Surname","Tier"],["Zorp","VIP"]]}', '{"values":[["Surname","Tier"],["Z***","VIP"]]}'],
    [
      '{"name":{"first":"Zorp"},"address":{"line1":"Am Zorp 1","city":"Ulm"}}',
      '{"name":{"first":"Z***"},"address":{"line1":"[***]","city":"Ulm"}}',
    ],
    [
      '\uFEFFSurname,Address,id\r\nZorp,"Am ""Z"" 1,\nUlm",7\r\n\r\nQuux,,8\r\n',
      '\uFEFFSurname,Address,id\r\nZ***,"[***]",7\r\n\r\nQ***,,8\r\n',
    ],
    ["id\t성명\n1\t갈두루", "id\t성명\n1\t갈**"],
    [
      "| id | Surname |\n|---|---|\n| 1 | Zorp |\n\nDone.",
      "| id | Surname |\n|---|---|\n| 1 | Z*** |\n\nDone.",
    ],
    [
      " id | surname\n----+--------\n  1 | Zorp\n    | Quux\n(2 rows)",
      " id | surname\n----+--------\n  1 | Z***\n    | Q***\n(2 rows)",
    ],
    [
      "+----+---------+\n| id | surname |\n+----+---------+\n|  1 | Zorp    |\n+----+---------+",
      "+----+---------+\n| id | surname |\n+----+---------+\n|  1 | Z***    |\n+----+---------+",
    ],
    ["id      | 1\nsurname | Zorp\n", "id      | 1\nsurname | Z***\n"],
    ["- name: Zorp\n  dob: 1985-03-15", "- name: Z***\n  dob: 1985-**-**"],
    [
      '<c:Surname lang="en"><![CDATA[Zorp]]></c:Surname>',
      '<c:Surname lang="en"><![CDATA[Z***]]></c:Surname>',
    ],
    ["GET /a?id=1&last_name=Zorp HTTP/1.1", "GET /a?id=1&last_name=Z*** HTTP/1.1"],
    ['level=info owner="Zorp Quux" ms=3', 'level=info owner="Z*** Q***" ms=3'],
    ["Key (surname)=(Zorp) already exists.", "Key (surname)=(Z***) already exists."],
    [
      "INSERT INTO app.users (id, name, at, password_hash) VALUES (1, 'o''zorp', now(), 'abc'), (2, 'quux', NULL, 'de')",
      "INSERT INTO app.users (id, name, at, password_hash) VALUES (1, 'o***', now(), '[hidden:secret]'), (2, 'q***', NULL, '[hidden:secret]')",
    ],
    [
      "INSERT INTO t (id, surname) VALUES\n(1, 'Zorp'),\n(2, 'Quux');",
      "INSERT INTO t (id, surname) VALUES\n(1, 'Z***'),\n(2, 'Q***');",
    ],
    [
      "select 1 from customers c where c.name in ('zorp', 'quux') and tier = 'VIP'",
      "select 1 from customers c where c.name in ('z***', 'q***') and tier = 'VIP'",
    ],
    ["update users set password = '%s'", "update users set password = '%s'"],
    [
      '7,Zorp,"Quux",4155550132,zorp@acme.io,Seattle,Active,1767225600',
      '7,Z***,"Q***",415***0132,z***@acme.io,Seattle,Active,1767225600',
    ],
    ["Zorpix, zorp@acme.io, Quux", "Zorpix, z***@acme.io, Quux"],
    ["update tracks set name = 'Zorp'", "update tracks set name = 'Zorp'"],
    [
      '<table><tr><th>Id<th><b>Name</b><th>Phone</tr>\n<tr><td>7</td><td><a href="/7">Zorp</a></td><TD> 4155550132 </TD></tr></table><td>Blarn</td>',
      '<table><tr><th>Id<th><b>Name</b><th>Phone</tr>\n<tr><td>7</td><td><a href="/7">Z***</a></td><TD> 415***0132 </TD></tr></table><td>Blarn</td>',
    ],
    [
      "<table><tr><td>Name</td><td>Phone</td></tr><tr><td>Z&#39;orp</td><td>415&nbsp;5550132</td></tr></table>",
      "<table><tr><td>Name</td><td>Phone</td></tr><tr><td>Z***</td><td>415 ***0132</td></tr></table>",
    ],
    [
      "<table><tr><th>Name:</th><td>Zorp Quux</td></tr><tr><td>Tier</td><td>Blarn Vrell</td></tr><tr><td>Phone</td><td>4155550132</td></tr></table>",
      "<table><tr><th>Name:</th><td>Z*** Q***</td></tr><tr><td>Tier</td><td>Blarn Vrell</td></tr><tr><td>Phone</td><td>415***0132</td></tr></table>",
    ],
    [
      '<table><tr><th>Name</th><th>Price</th></tr><tr><td>Zorp Quux</td><td>{"surname":"Blarn"}</td></tr></table>',
      '<table><tr><th>Name</th><th>Price</th></tr><tr><td>Zorp Quux</td><td>{"surname":"B***"}</td></tr></table>',
    ],
    ["\uFEFFName\r\nZorp Quux\r\nBlue Table\r\n", "\uFEFFName\r\nZ*** Q***\r\nBlue Table\r\n"],
    [
      "name: [Zorp Quux, Blarn Vrell]\nphone: [4155550132]",
      "name: [Z*** Q***, B*** V***]\nphone: [415***0132]",
    ],
    ["name: {S: Zorp Quux}\nphone:\n  - 4155550132\n", "name: {S: Z*** Q***}\nphone:\n  - 415***0132\n"],
    ["name: ['Zorp Quux']\nphone: {S: '4155550132'}", "name: ['Z*** Q***']\nphone: {S: '415***0132'}"],
    [
      "BEGIN:VCARD\r\nFN:Zorp\r\n  Quux\r\nN:Quux;Zorp;;;\r\nitem1.TEL;TYPE=cell:4155550132\r\nADR;TYPE=home:;;Am Zorp;Ulm;;89073;\r\nbday:19850315\r\nEND:VCARD",
      "BEGIN:VCARD\r\nFN:Z*** Q***\r\nN:Q***;Z***;;;\r\nitem1.TEL;TYPE=cell:415***0132\r\nADR;TYPE=home:;;[***];Ulm;;89073;\r\nbday:1985-**-**\r\nEND:VCARD",
    ],
    ['"name"\n"Quux, Zorp"\n', '"name"\n"Q*** Z***"\n'],
    ["name,tier\nZorp Quux,VIP", "name,tier\nZ*** Q***,VIP"],
    ["name,price\nZorp Quux,3", "name,price\nZorp Quux,3"],
    ["FN:12,main\nN: many", "FN:12,main\nN: many"],
    [
      'To: "Quux, Zorp" <zq@acme.io>; Vrell, Blarn <bv@acme.io>, "Acme Support" <help@acme.io>',
      'To: "Q*** Z***" <z***@acme.io>; V*** B*** <b***@acme.io>, "Acme Support" <h***@acme.io>',
    ],
    ["ATTENDEE;CN=Zorp Quux:mailto:zq@acme.io", "ATTENDEE;CN=Z*** Q***:mailto:z***@acme.io"],
    ["kernel: 203.0.113.7 sent Grace Zorpix", "kernel: 203.0.***.*** sent G*** Z***"],
    ["<surname>Zorp</surname>", "<surname>Z***</surname>"],
    ["https://x.test/?to=zorp%40acme.io&a=1", "https://x.test/?to=z***@acme.io&a=1"],
    ['{"note":"Ask Zorpix first","surname":"Zorpix"}', '{"note":"Ask Z*** first","surname":"Z***"}'],
  ])("%j", (text, masked) => {
    expect(maskedText(text)).toBe(masked);
    expect(maskedText(masked)).toBe(masked);
  });
});

test.each([
  [{ name: "Zorp", email: null }, true],
  [{ customers: [{ name: "Zorp" }] }, true],
  [{ customer_id: 1, name: "Zorp Quux" }, true],
  [{ name: ["Zorp"], nick_name: { S: "Zorp" }, email: null }, true],
  [{ name: { S: "Zorp Quux" } }, true],
  [{ name: ["Zorp Quux"] }, true],
  [{ name: { S: "Zorp Quux" }, names: ["Zorp Quux"], price: { N: "3" } }, false],
  [{ name: "Zorp" }, false],
  [{ name: "Zorp Quux", price: 3, customer_email: null }, false],
  [{ files: [{ name: "Zorp Quux" }] }, false],
  [{ company: { name: "Zorp", phone: null } }, false],
  [{ name: "Zorp", full_name: "acme/Zorp", default_branch: "main" }, false],
])("a bare name in %j is a person's: %s", (value, isPerson) => {
  expect(JSON.stringify(maskValue(value, records).result).includes("Zorp")).toBe(!isPerson);
  expect(maskedText(JSON.stringify(value)).includes("Zorp")).toBe(!isPerson);
});

test.each([
  { Name: "family_name", Value: "Zorp" },
  { type: "phone", label: "work", value: "4155550132" },
  { name: "DB_PASSWORD", value: "Zorp" },
  { surname: { S: "Zorp" }, phone: { N: "4155550132" } },
  { surname: { 0: "Zorp" } },
  { Item: { name: { S: "Zorp" }, phone: { S: "4155550132" } } },
  { name: ["Zorp Quux"], author: { S: "Zorp Blarn" } },
  { "Last name": { rich_text: [{ text: { content: "Zorp" }, plain_text: "Zorp" }] } },
  { Phone__c: "4155550132", "D.O.B.": "03/02/1980", real_name_normalized: "Zorp" },
  { USER_NM: "Zorp", BRDT: "19800302", PSWD: "Zorp1", 입금자명: "Zorpa" },
  { watchers: [{ displayName: "Zorp" }] },
])("%j is masked, as a value, as text and in a trace", (value) => {
  const forms = [
    JSON.stringify(maskValue(value, records).result),
    maskedText(JSON.stringify(value)),
    excerptOf(value, records.profile, 4000).text,
  ];
  expect(forms.join()).not.toMatch(/Zorp|555|03\/?02/);
});

test.each([
  { note: "The Grace Period ends, so Mark Complete. See Bill Summary.", host: "kernel 5.15.0.91" },
  { url: "postgres://postgres:postgres@host.docker.internal/app" },
  { name: "Mobile", value: 1_532_000 },
  { mobile: 153_200, hp: 12_000, births: 2, cell: "A12345" },
  { owner: "Platform Engineering", manager: "Package Manager" },
  { fixVersions: [{ name: "10.4.1.2" }], milestone: { title: "Sierra Madre" } },
])("%j is left alone", (value) => {
  expect(maskValue(value, records).result).toBe(value);
  expect(maskedText(JSON.stringify(value))).toBe(JSON.stringify(value));
});

test("an address nested only in structured content is masked, and shape and numbers are intact", async () => {
  const row = { id: new ExactNumber("12345678901234567890"), total: 1.5, none: null };
  const result = { content: [], structuredContent: { a: [{ ...row, b: { c: "zorp@acme.io" } }] } };
  expect(await maskResult(result, records)).toEqual({
    result: { content: [], structuredContent: { a: [{ ...row, b: { c: "z***@acme.io" } }] } },
    counts: { email: 1 },
    uninspected: [],
  });
});

test("10,000 timestamps and 10,000 UUIDs come back unchanged", async () => {
  const times = Array.from({ length: 10_000 }, (_, index) => 1_767_225_600_000 + index * 7_919_113);
  const ids = times.map((time) =>
    hash("md5", String(time)).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"),
  );
  ids[0] = "ba436406-a631-435a-a52f-caf4c66f6fa7"; // Its start passes the checksum of an IBAN.
  for (const result of [
    { ...textResult(JSON.stringify({ times, ids, strings: times.map(String) })) },
    { ...textResult(times.map((time, index) => `${time} ${ids[index]}`).join("\n")) },
    { content: [], structuredContent: { times, ids, version: "10.2.3.4", next_page_token: "a1".repeat(20) } },
  ]) {
    expect((await maskResult(result, records)).result).toBe(result);
  }
});

test("every part of a result is masked, and what cannot be read is named", async () => {
  const mail = "zorp@acme.io";
  const masked = await maskResult(
    {
      content: [
        {
          type: "resource",
          resource: { uri: `crm://${mail}`, mimeType: "text/csv", blob: btoa("surname,id\nZorp,1") },
        },
        { type: "resource_link", uri: "file:///a", name: "a.txt", description: mail },
        { type: "image", mimeType: "image/png", data: "AAAA", annotations: { by: mail } },
      ],
      messages: [{ role: "user", content: { type: "text", text: mail } }],
      contents: [
        { uri: "a:b", text: mail },
        { uri: "a:c", blob: "AAAA" },
      ],
      _meta: { [mail]: mail },
      [mail]: [mail],
    },
    records,
  );
  const text = JSON.stringify(masked.result);
  expect(text).not.toContain("zorp");
  expect(text).toContain(btoa("surname,id\nZ***,1"));
  expect(masked.uninspected).toEqual(["image", "blob"]);
  expect(masked.blockedBy).toBeUndefined();
});

test.each([2, 4500])(
  "structured content of %i rows that is repeated as text is observed once",
  async (length) => {
    const data = { rows: Array.from({ length }, (_, id) => ({ id, surname: `Zorp ${id}`, tier: "VIP" })) };
    const { heard, observer } = listener();
    const masked = await maskResult(
      { ...textResult(JSON.stringify(data, null, 2)), structuredContent: data },
      { ...records, observer },
    );
    expect(masked.counts).toEqual({ name: length });
    expect(JSON.parse(textIn(masked))).toEqual(masked.result.structuredContent);
    expect(heard.slice(0, 6)).toEqual(["|", "name=Zorp 0", "VIP", "|", "name=Zorp 1", "VIP"]);
    expect(heard).toHaveLength(3 * length + 1);
  },
);

test.each(["code", "public"] as const)("%s hides secrets and nothing else", (content) => {
  const file = `\uFEFF// zorp@acme.io 👩‍👩‍👧\r\n{"surname": "Zorp", "token": "^1.0.0"}\n`;
  expect(maskedText(file, { content })).toBe(file);
  expect(maskedText(`${file}key ${KEY}`, { content })).toBe(`${file}key [hidden:secret]`);
  expect(maskedText(JSON.stringify({ file: `a\n${KEY}\n"` }), { content })).toBe(
    '{"file":"a\\n[hidden:secret]\\n\\""}',
  );
});

describe("settings", () => {
  const row = { email: "zorp@acme.io", surname: "Zorp", salary: 5000, note: `EMP-1234 on bluebird, ${KEY}` };
  const mask = (settings) =>
    maskValue(row, {
      ...records,
      profile: profileWith(settings),
      pseudonymOf: (type) => formatPseudonym(type, "ab".repeat(8)),
    });

  test("the choice with the most conditions wins, then the strictest, and secrets stay hidden", () => {
    const choices = [
      { action: "keep" },
      { types: ["name"], action: "keep" },
      { types: ["name"], action: "redact" },
      { types: ["email"], action: "redact" },
      { types: ["email", "secret"], agents: ["b*"], action: "pseudonym" },
      { types: ["email"], agents: ["other"], sources: ["crm"], action: "block" },
      { fields: ["Salary"], holds: "custom:pay" },
    ];
    expect(mask({ choices }).result).toEqual({
      email: "pii_abababababababab@masked.invalid",
      surname: "[hidden:personal]",
      salary: 0,
      note: "EMP-1234 on bluebird, [hidden:secret]",
    });
  });

  test("patterns, dictionaries and exceptions", () => {
    const { result } = mask({
      patterns: [{ name: "staff", regex: "EMP-\\d+" }],
      dictionaries: [{ name: "projects", words: ["BlueBird", "on b"] }],
      exceptions: ["*@ACME.io", KEY],
    });
    expect(result).toMatchObject({ email: row.email, note: "E*** on b***, [hidden:secret]" });
  });

  test("a choice blocks by type, or what cannot be read, and people still see masks", async () => {
    const settings = { choices: [{ types: ["name", "uninspected"], action: "block" }, { action: "keep" }] };
    expect(mask(settings).blockedBy).toBe("name");
    const image = { content: [{ type: "image", mimeType: "image/png", data: "AAAA" }] };
    expect((await maskResult(image, { ...records, profile: profileWith(settings) })).blockedBy).toBe(
      "uninspected",
    );
    const full = maskValue(row, { ...records, profile: policyWith(settings).full });
    expect(full).toMatchObject({ blockedBy: undefined, result: { email: "z***@acme.io" } });
  });
});

test("a sample is explained finding by finding", () => {
  const text = '{"name":"Zorp","email":"zorp@acme.io","zed@acme.io":1}';
  const profile = profileWith({ choices: [{ fields: ["email"], action: "keep" }] });
  const { masked, findings } = explainSample(text, { content: "records", profile });
  expect(masked).toBe('{"name":"Z***","email":"zorp@acme.io","z***@acme.io":1}');
  expect(findings.map(({ start, end, type, action }) => [text.slice(start, end), type, action])).toEqual([
    ["Zorp", "name", "partial"],
    ["zorp@acme.io", "email", "keep"],
    ["zed@acme.io", "email", "partial"],
  ]);
});

test("the observer hears again each record in which a repeated value was masked, and no other", () => {
  const { heard, observer } = listener();
  const rows = [
    { surname: "Quuxly", note: "All paid" },
    { surname: "Zorpix", note: "Zorpix owes rent" },
  ];
  maskValue(rows, { ...records, observer });
  expect(heard.join(" ")).toContain("| name=Zorpix name=Zorpix Z*** owes rent |");
  expect(heard.filter((text) => text === "All paid")).toHaveLength(1);
});
