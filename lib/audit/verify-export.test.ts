import { generateKeyPairSync } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DAY } from "@/lib/core/clock";
import { Recorder } from "@/lib/records/recorder";
import { exportLines, tamper, writeRecords } from "@/test/audit";
import { startGate } from "@/test/gate";
import { fingerprintOf, readSavedCheckpoint, signCheckpoint } from "./checkpoint";
import { makeCheckpoint } from "./checkpoints";
import { headerLine, parseRecord, recordLine } from "./export-format";
import { applyRetention } from "./retention";
import { verifyExport } from "./verify-export";

/** Three chains. Retention has shortened the first, and a checkpoint was saved halfway through the others. */
async function exportedLog() {
  const { context, clock } = await startGate();
  await writeRecords(context, "gccgcc");
  clock.skip(91 * DAY);
  const writers = [context.recorder, new Recorder(context), new Recorder(context)];
  for (const writer of writers) await writeRecords(context, "cgcc", writer);
  const saved = await makeCheckpoint(context);
  await applyRetention(context);
  for (const writer of writers) await writeRecords(context, "ccg", writer);
  return { context, saved, lines: await exportLines(context) };
}

const faultsIn = async (lines, trust) => (await verifyExport(lines, trust)).faults.listed;
const edited = (line) => line.replace('"n":', '"n":1');
const withNewCheck = (line) => recordLine(parseRecord(line), true);

const TAMPERINGS = {
  edit: (lines, at) => lines.with(at, edited(lines[at])),
  "edit, and redo the check": (lines, at) => lines.with(at, withNewCheck(edited(lines[at]))),
  remove: (lines, at) => lines.toSpliced(at, 1),
  repeat: (lines, at) => lines.toSpliced(at, 0, lines[at]),
  swap: (lines, at, other) => lines.with(at, lines[other]).with(other, lines[at]),
  "cut the file": (lines, at) => lines.slice(0, at),
  "cut the chain": (lines, at) =>
    lines.filter((line, n) => n < at || parseRecord(line)?.chain !== parseRecord(lines[at]).chain),
  "drop the chain": (lines, at) =>
    lines.filter((line) => parseRecord(line)?.chain !== parseRecord(lines[at]).chain),
};

test("with the public key alone, every kind of tampering is found and its place is named", async () => {
  const { lines, saved } = await exportedLog();
  const trust = { saved, key: fingerprintOf(saved.key) };
  expect(await verifyExport(lines, trust)).toMatchObject({ records: 23, faults: { listed: [] } });

  const place = fc.integer({ min: 1, max: lines.length - 2 });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...Object.keys(TAMPERINGS)), place, place, async (kind, at, other) => {
      fc.pre(at !== other);
      const faults = await faultsIn(TAMPERINGS[kind](lines, at, other), trust);

      const touched = (kind === "swap" ? [at, other] : [at]).map((n) => parseRecord(lines[n]));
      const names = ({ chain, seq }) => faults.some((f) => f.chain === chain && f.from <= seq && seq <= f.to);
      expect(touched.some(names), JSON.stringify(faults)).toBe(true);
      if (kind === "edit") expect(faults).toMatchObject([{ kind: "altered", from: touched[0].seq }]);
    }),
    { seed: 8, numRuns: 400 },
  );
});

test("a record that was edited in the database is named by the export's check", async () => {
  const { context } = await startGate();
  await writeRecords(context, "cccc");
  await makeCheckpoint(context);
  await writeRecords(context, "cccc");
  await tamper(context, `UPDATE records SET data = '{\n}' WHERE seq IN (2, 6)`);

  expect(await faultsIn(await exportLines(context))).toMatchObject([
    { kind: "altered", from: 2, to: 2 },
    { kind: "altered", from: 6, to: 6 },
    { kind: "unsigned", from: 7, to: 8 },
  ]);
});

test("a tail that was cut in the database, checkpoints and all, shows only against a saved one", async () => {
  const { context } = await startGate();
  await writeRecords(context, "cccc");
  const saved = await makeCheckpoint(context);
  await tamper(context, "DELETE FROM records WHERE seq = 4");
  await context.db.checkpoint.deleteMany();
  const lines = await exportLines(context);

  expect(await faultsIn(lines)).toEqual([]);
  expect(await faultsIn(lines, { saved })).toMatchObject([
    { message: expect.stringContaining("history was replaced") },
    { kind: "cut", from: 4, to: 4 },
  ]);
});

test("an export that someone signed anew fails against the real key or a saved checkpoint", async () => {
  const { saved } = await exportedLog();
  const { privateKey } = generateKeyPairSync("ed25519");
  const forged = signCheckpoint(privateKey, { chains: [] }, saved, { number: 2, now: 0 });
  const asExport = (checkpoint) => [headerLine(checkpoint), JSON.stringify(checkpoint)];

  expect(await faultsIn(asExport(forged))).toEqual([]);
  for (const trust of [{ saved }, { key: saved.key }]) {
    expect(await faultsIn(asExport(forged), trust)).toMatchObject([
      { message: expect.stringContaining("another key") },
    ]);
  }
  expect(await faultsIn(asExport({ ...forged, key: saved.key }), { key: saved.key })).toEqual([
    { kind: "other", message: "The export's checkpoint was changed after it was signed." },
  ]);
});

test("files verify as people save them, and a wrong file is named as such", async () => {
  const { lines, saved } = await exportedLog();
  const resaved = `\uFEFF${lines.join("\r\n\r\n")}\r\n`.split("\n");
  const pretty = `\uFEFF${JSON.stringify(saved, null, 2).replaceAll("\n", "\r\n")}\r\n`;

  expect(await faultsIn(resaved, { saved: readSavedCheckpoint(pretty) })).toEqual([]);
  expect(await faultsIn(lines, { saved: readSavedCheckpoint(lines.at(-1)) })).toEqual([]);
  expect(() => readSavedCheckpoint(JSON.stringify({ ...saved, chains: [] }))).toThrow("was changed");
  await expect(verifyExport([lines.at(-1)])).rejects.toThrow("is a checkpoint");
  await expect(verifyExport([Buffer.from(lines[0], "utf16le").toString()])).rejects.toThrow("UTF-16");
});
