import { expect, test } from "vitest";
import { MINUTE } from "@/lib/core/clock";
import { Recorder } from "@/lib/records/recorder";
import { writeRecords } from "@/test/audit";
import { startGate } from "@/test/gate";
import { loadLatest, makeCheckpoint, signWhatIsNew, trySigning } from "./checkpoints";
import { verifyRecords } from "./verify";

const headsOf = ({ chains }) => Object.fromEntries(chains.map(({ id, head }) => [id, head.seq]));

/** Signs five new records, while `signFirst` gets in between. */
async function raceWith(signFirst) {
  const { context } = await startGate();
  await writeRecords(context, "cc");
  const earlier = await makeCheckpoint(context);
  await writeRecords(context, "ccccc");

  const seen = { read: 0, rival: undefined };
  const checkpoint = await makeCheckpoint(context, {
    onRecord: () => seen.read++,
    async leaves() {
      seen.rival ??= await signFirst(context, earlier);
      return false;
    },
  });

  expect(checkpoint.number).toBe(seen.rival.number + 1);
  expect(headsOf(checkpoint)).toEqual({ [context.recorder.chainId]: 7 });
  expect((await verifyRecords(context, { saved: seen.rival })).faults).toEqual([]);
  return seen.read;
}

test("nothing is read twice when a checkpoint with the same heads is signed first", async () => {
  const read = await raceWith(async (context, earlier) =>
    trySigning(context, await loadLatest(context), earlier),
  );
  expect(read).toBe(5);
});

test("a head that another checkpoint has moved is read on from there", async () => {
  const read = await raceWith((context) => {
    const stop = new AbortController();
    let passed = 0;
    return makeCheckpoint(context, { signal: stop.signal, onRecord: () => ++passed === 3 && stop.abort() });
  });
  expect(read).toBe(5 + 2);
});

test("another replica's chain is left to it only while it is long and busy", async () => {
  const { context, clock } = await startGate();
  const [busy, light] = [new Recorder(context), new Recorder(context)];
  const many = "c".repeat(10_001);
  await writeRecords(context, many);
  await writeRecords(context, many, busy);
  await writeRecords(context, "cc", light);

  const atOnce = { [context.recorder.chainId]: 10_001, [light.chainId]: 2 };
  expect(headsOf(await signWhatIsNew(context))).toEqual(atOnce);
  clock.skip(MINUTE);
  expect(headsOf(await signWhatIsNew(context))).toEqual({ ...atOnce, [busy.chainId]: 10_001 });
  expect((await verifyRecords(context)).faults).toEqual([]);
});
