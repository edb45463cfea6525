import { expect, it } from "vitest";
import { adminTokenActor } from "@/lib/core/actor";
import { editMasking } from "@/lib/masking/admin/edit";
import { readMasking } from "@/lib/masking/admin/store";
import { viewMasking } from "@/lib/masking/admin/views";
import { defaultMaskingSettings } from "@/lib/masking/settings";
import { applyChange } from "@/lib/records/change";
import { configFrom, idleInstallation, mistakesOf } from "@/test/config";
import { applyConfig } from "./apply";
import { exportConfig } from "./export";
import { previewConfig } from "./review";
import { validateConfig } from "./validate";

const FILE = String.raw`
agents: { bot: {} }
masking:
  patterns:
    - { name: badge, regex: 'EMP-\d{6}', secret: true }
  dictionaries:
    - { name: clients, words: [Marker Ltd, 007, "$${"$"}{Marker}"] }
  exceptions: ["*@marker.example"]
  choices:
    - { types: [email, "custom:clients"], agents: [bot], action: pseudonym }
`;

const stored = ({ db, keys }) => readMasking(db, keys);
const edit = (context, input, actor = adminTokenActor) =>
  applyChange(context, actor, (change) => editMasking(change, input));

it("the file's settings are managed, recorded once, exported as they were and removed with it", async () => {
  const context = await idleInstallation();
  await applyConfig(context, await configFrom(FILE));
  await applyConfig(context, await configFrom(FILE));
  const applied = await stored(context);
  expect(applied).toMatchObject({ version: 1, managed: true, settings: { patterns: [{ secret: true }] } });
  expect(applied.settings.dictionaries[0].words).toEqual(["Marker Ltd", "007", `\${Marker}`]);
  await expect(edit(context, { version: 1, list: "exceptions", values: [] })).rejects.toThrow(/managed in/);

  const { text, warnings } = await exportConfig(context);
  expect((await configFrom(text)).masking).toEqual(applied.settings);
  expect(warnings).toEqual([expect.stringContaining("personal data")]);

  await applyConfig(context, await configFrom({}));
  expect(await stored(context)).toEqual({ version: 2, managed: false, settings: defaultMaskingSettings });
});

it("no word or exception is in a diff, a record, a stored row or the admin's view", async () => {
  const context = await idleInstallation();
  const { differences } = await previewConfig(context, await configFrom(FILE));
  expect(differences.find(({ subject }) => subject === "masking").details).toEqual([
    expect.stringMatching(/^\+ choice .*pseudonym/),
    expect.stringMatching(/^\+ pattern .*badge/),
    "+ 3 of the words of clients",
    "+ 1 of the exceptions",
  ]);

  await applyConfig(context, await configFrom(FILE));
  const records = await context.db.record.findMany({
    where: { kind: "masking.saved" },
    select: { data: true },
  });
  const { sealedSettings } = await context.db.maskingSettings.findFirstOrThrow();
  const view = await viewMasking(context, adminTokenActor);
  expect(records).toHaveLength(1);
  expect(JSON.stringify([records, view, Buffer.from(sealedSettings).toString()])).not.toMatch(/marker/i);
});

it("the gate follows a change, and compiles again only then", async () => {
  const context = await idleInstallation();
  await applyConfig(context, await configFrom(FILE));
  const { masking } = context.snapshots.latest;
  expect(masking.profileFor({ agent: "bot", source: "crm", tool: "crm__query" }).actionFor("email")).toBe(
    "pseudonym",
  );

  await applyConfig(context, await configFrom(`${FILE}limits: { jsonDepth: 10 }`));
  expect(context.snapshots.latest.limits.jsonDepth).toBe(10);
  expect(context.snapshots.latest.masking).toBe(masking);
});

it("mistakes are named with their lines", async () => {
  const text = `masking:
  patterns:
    - { name: badge, regex: "(?<=a)(b" }
  choices:
    - action: keep
      sources:
    - { typse: [email] }
`;
  expect(await mistakesOf(configFrom(text))).toEqual([
    expect.stringMatching(/^3:\d+: masking.patterns.0.regex: is not a valid RE2/),
    expect.stringMatching(/^6: masking.choices.0.sources: has no value/),
    expect.stringMatching(/^7: .*Did you mean types\?/),
  ]);

  const stray = {
    masking: { choices: [{ sources: ["crm"], tools: ["crm__query"], agents: ["bot", "b*"] }] },
  };
  expect(await mistakesOf(validateConfig(await configFrom(stray)))).toHaveLength(3);
});

it("the file takes the console's settings over only with all their entries", async () => {
  const context = await idleInstallation();
  await edit(context, { version: 0, list: "choices", item: { types: ["card"], action: "block" } });
  await applyConfig(context, await configFrom({}));
  expect(await mistakesOf(applyConfig(context, await configFrom(FILE)))).toEqual([
    expect.stringContaining("masking.choices: lacks entries that were made in the console"),
  ]);

  const own = await configFrom((await exportConfig(context)).text);
  expect(await previewConfig(context, own)).toMatchObject({ differences: [], takenOver: ["masking"] });
});

it("an edit is refused if it is stale, unsound, breaks a choice or is not an admin's", async () => {
  const context = await idleInstallation();
  const pattern = { name: "badge", regex: "B\\d+" };
  await edit(context, { version: 0, list: "patterns", item: pattern });
  await edit(context, { version: 1, list: "choices", item: { types: ["custom:badge"], action: "redact" } });

  const refusals = [
    [{ version: 1, list: "exceptions", values: ["a"] }, /Someone has changed/],
    [{ version: 2, list: "patterns", item: { name: "any", regex: "a*" } }, /^regex: must not match empty/],
    [{ version: 2, list: "patterns", item: pattern }, /^name: is already/],
    [{ version: 2, list: "patterns", position: 0 }, /^Change or remove choice 1 first/],
    [{ version: 2, list: "choices", position: 1 }, /masking setting/],
  ];
  for (const [input, message] of refusals) await expect(edit(context, input)).rejects.toThrow(message);
  const removal = { version: 2, list: "choices", position: 0 };
  await expect(edit(context, removal, { ...adminTokenActor, role: "auditor" })).rejects.toThrow(/may not/);

  await edit(context, removal);
  expect(await stored(context)).toMatchObject({ version: 3, settings: { choices: [], patterns: [pattern] } });
});
