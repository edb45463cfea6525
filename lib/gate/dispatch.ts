import { isClientTool } from "@/lib/connectors/client/settings";
import type { Context } from "@/lib/context";
import type { CallEntry } from "@/lib/records/entry";
import type { AdmittedCall } from "./call";
import { clearanceOf } from "./client/clearances";

/** The row that stands for a call until its outcome is recorded: a dispatch, or a clearance if its caller runs it. */
export function openingOf(
  context: Context,
  call: AdmittedCall,
  { argumentsDigest, wasHeld = false }: { argumentsDigest: string; wasHeld?: boolean },
): Pick<CallEntry, "opensDispatch" | "opensClearance"> {
  return isClientTool(call.tool)
    ? { opensClearance: clearanceOf(context, call, wasHeld) }
    : { opensDispatch: argumentsDigest };
}
