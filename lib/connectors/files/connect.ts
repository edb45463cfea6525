import { access, constants, realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { parse } from "node:path";
import {
  type Connection,
  type ConnectionHost,
  type Delivery,
  type ProposedCall,
  type SourceCall,
  SourceError,
} from "../connector";
import { systemCodeOf } from "../faults";
import { TimedCalls } from "../timed-calls";
import { move, remove, write } from "./change";
import { effectOfChange } from "./effect";
import { previewCall, requireUnchanged } from "./guard";
import { list } from "./list";
import { filesOffers } from "./offers";
import type { Operation } from "./operation";
import { read } from "./read";
import { answerRefusal } from "./refusal";
import { Root, statIfAny } from "./root";
import { search } from "./search";
import type { FilesSettings } from "./settings";
import { isChange } from "./state";
import { Turns } from "./turns";

/** The gate has already checked the arguments against each tool's schema. */
const operations = { list, read, search, write, move, delete: remove } as Record<
  string,
  (operation: Operation, args: never) => Promise<Delivery>
>;

export async function connectFiles(settings: FilesSettings, host: ConnectionHost): Promise<Connection> {
  let root = await openRoot(settings.root);
  const calls = new TimedCalls(host);
  const turns = new Turns();

  async function perform(call: SourceCall, signal: AbortSignal): Promise<Delivery> {
    const { offer, effect, content, guard } = call;
    const run = operations[offer.name];
    if (!run) throw new Error("No such operation");
    const mayReplace = effect === "destructive" || (content === "code" && offer.name === "write");
    const operation = { root, resultBytes: host.limits().resultBytes, mayReplace, signal };
    const args = call.arguments as never;
    if (!isChange(offer.name)) return run(operation, args);

    const confirm = guard && (() => requireUnchanged(operation, call));
    return turns[guard ? "exclusive" : "shared"](async () => {
      signal.throwIfAborted();
      await confirm?.();
      return run({ ...operation, confirm }, args);
    });
  }

  return {
    async list() {
      root = await openRoot(settings.root);
      return filesOffers(settings);
    },
    call: (call) => calls.run(call.channel, (signal) => perform(call, signal).catch(answerRefusal)),
    preview: (call) => previewCall(root, host, call),
    // A path that is refused changes nothing, so nobody need be asked about it.
    effectOf: (call) => effectOfChange(call, () => replacesFile(root, call)).catch(() => "write"),
    diagnose: () => diagnose(root, settings),
    close: async () => calls.close(),
  };
}

async function openRoot(path: string): Promise<Root> {
  try {
    const realPath = await realpath(path);
    await access(realPath, constants.R_OK);
    if ((await stat(realPath)).isDirectory()) return new Root(realPath);
  } catch (error) {
    const code = systemCodeOf(error);
    const cause = code === "ENOENT" ? "does not exist" : `cannot be read (${code})`;
    throw new SourceError("SOURCE_UNAVAILABLE", `The root folder ${cause}.`);
  }
  throw new SourceError("SOURCE_UNAVAILABLE", "The root is a file, not a folder.");
}

async function replacesFile(root: Root, { offer, arguments: args }: ProposedCall): Promise<boolean> {
  const path = await (offer.name === "move" ? root.entry(String(args.to)) : root.follow(String(args.path)));
  return (await statIfAny(path))?.isDirectory() === false;
}

async function diagnose({ path }: Root, { readOnly }: FilesSettings): Promise<string[]> {
  const warnings: string[] = [];
  if (path === parse(path).root || `${homedir()}/`.startsWith(`${path}/`)) {
    warnings.push(
      "The root holds the home folder of Gatehouse's user, with any keys in it. Choose a narrower one.",
    );
  }
  if (
    !readOnly &&
    !(await access(path, constants.W_OK).then(
      () => true,
      () => false,
    ))
  ) {
    warnings.push(
      "Gatehouse may not write in the root, so write, move and delete will fail. Make the source read-only.",
    );
  }
  return warnings;
}
