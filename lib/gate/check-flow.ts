import { CLAUDE_CODE } from "@/lib/catalog/coding/names";
import type { CatalogTool } from "@/lib/catalog/load";
import { concealArguments } from "@/lib/catalog/overlay/conceal";
import { type Assessment, assess, type Departure } from "@/lib/flow/assess";
import { type Concern, type DenyingConcern, denies } from "@/lib/flow/concerns";
import { textsIn } from "@/lib/flow/texts";
import type { JsonObject } from "@/lib/json/value";
import type { Decision } from "@/lib/policy/decide";
import type { FlowDetails } from "@/lib/records/entry";
import { asCodingDeparture } from "./coding-departure";
import { type Examination, isInternalRead, type ValidCall } from "./examine";
import type { Lookups } from "./lookups";
import type { Snapshot } from "./snapshot";

const MOST_CAUSES = 8;
const MOST_ARGUMENTS_TRIED = 16;

/** What the agent is told of each refusal: what is wrong, and the next step. */
const ADVICE: Record<DenyingConcern, string> = {
  secret: "holds a secret, which may not go to this service. Leave it out.",
  read_personal_data:
    "holds personal data from a confidential source, masked or not, which may not go to this service. Leave it out, or refer to the record by its id.",
  private_address: "names a private or local address, which this tool may not reach.",
  replaces_with_mask:
    "holds a mask, or text that was altered before you read it, and would overwrite the real data. Change only the parts that you could see.",
};

export interface FlowCheck {
  concerns: Concern[];
  /** For the agent, once the call has been refused for one of them. */
  adviceOn(decision: Decision): Promise<string>;
  /** For the trace. */
  details(decision: Decision): FlowDetails | undefined;
}

/** Holds a call against what its run has read. No row of the defaults table concerns an internal read. */
export async function checkFlow(
  lookups: Lookups,
  snapshot: Snapshot,
  call: ValidCall,
  examination: Examination,
): Promise<FlowCheck | undefined> {
  const { tool, facts } = examination;
  if (isInternalRead(tool)) return undefined;

  const plain: Departure = {
    tool,
    // A value that an admin fixed is meant to go there.
    arguments: concealArguments(examination.arguments, tool.overlaid?.overlay),
    proposedArguments: call.arguments,
    recipientArguments: recipientArgumentsOf(tool),
    namesPrivateAddress: facts.url.private,
    replacesData: () => replacesData(lookups, call, examination),
    plantedIn: call.agent.plantedIn,
  };
  const departure = tool.sourceName === CLAUDE_CODE ? asCodingDeparture(plain, facts) : plain;
  const memory = await lookups.recall(call.run.id);
  const assessAs = (each: Departure) =>
    assess(each, memory, { profile: snapshot.masking.full, now: lookups.now() });
  const assessment = await assessAs(departure);
  const concerns = [...assessment.keys()];

  return {
    concerns,
    details: (decision) => (concerns.length > 0 ? flowDetails(snapshot, assessment, decision) : undefined),
    async adviceOn({ overridden }) {
      const concern = concerns.filter(denies).find((each) => !overridden.includes(each)) as DenyingConcern;
      for (const [name, part] of eachArgumentAlone(departure, call.schema.declared)) {
        if ((await assessAs(part)).has(concern)) return `The argument ${name} ${ADVICE[concern]}`;
      }
      return `An argument ${ADVICE[concern]}`;
    },
  };
}

export function recipientArgumentsOf({ argumentKinds }: CatalogTool): string[] {
  return Object.keys(argumentKinds).filter((name) => argumentKinds[name] === "recipient");
}

/** The recipients come first, and then go with each other argument, whose meaning depends on them. */
function eachArgumentAlone(departure: Departure, declared: Set<string>): [string, Departure][] {
  const names = Object.keys(departure.arguments).filter((name) => declared.has(name));
  const recipients = names.filter((name) => departure.recipientArguments.includes(name));
  return [...new Set([...recipients, ...names])].slice(0, MOST_ARGUMENTS_TRIED).map((name) => {
    const members = [name, ...recipients].map((kept) => [kept, departure.arguments[kept]]);
    const part: JsonObject = Object.fromEntries(members);
    return [name, { ...departure, arguments: part, proposedArguments: part, namesPrivateAddress: false }];
  });
}

function flowDetails(snapshot: Snapshot, assessment: Assessment, { overridden }: Decision): FlowDetails {
  const from = [...assessment].flatMap(([concern, causes]) => {
    // One of each source comes first, so that a standing approval for one source cannot overlook another.
    const sources = [...new Set(causes.map(({ sourceId }) => sourceId))];
    const firsts = sources.flatMap((id) => causes.find(({ sourceId }) => sourceId === id) ?? []);
    const distinct = new Map([...firsts, ...causes].map((cause) => [cause.traceId, cause]));
    return [...distinct.values()].slice(0, MOST_CAUSES).map(({ traceId, tool }) => {
      const offers = Object.values(snapshot.toolsByName).map((byName) => byName.get(tool));
      return { concern, traceId, tool, source: offers.find(Boolean)?.sourceName ?? tool };
    });
  });
  return {
    concerns: [...assessment.keys()],
    overridden: overridden.length > 0 ? overridden : undefined,
    from,
  };
}

/** An edit of code is only a `write`, and replaces what the file held all the same. */
async function replacesData(
  lookups: Lookups,
  { offer }: ValidCall,
  examination: Examination,
): Promise<boolean> {
  const { tool, arguments: args, facts } = examination;
  if (tool.effect === "destructive" || facts.sql.kinds.includes("update")) return true;
  if (tool.content !== "code") return false;
  const asRecords = await lookups.effectOf(tool.sourceId, { offer, arguments: args, content: "records" });
  if (asRecords) return asRecords === "destructive";
  return textsIn(args).keys.includes("path") || Object.values(tool.argumentKinds).includes("path");
}
