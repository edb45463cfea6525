import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { explainHold, type HoldReason } from "@/lib/approvals/reasons";
import type { CallDetails } from "@/lib/records/entry";
import { versionPath } from "./paths";
import { RuleOutcomes } from "./rule-outcomes";

/** What the policy made of a call, as one of its records has it. `linked` is for those who may see the policy. */
export function TracePolicy({ record, linked }: { record: CallDetails; linked: boolean }) {
  const { policyVersion, rules = {}, shadowRules = {}, sentArguments } = record;
  const outcomes = [
    ...Object.entries(rules).map(([name, outcome]) => ({ name, outcome, shadow: false })),
    ...Object.entries(shadowRules).map(([name, outcome]) => ({ name, outcome, shadow: true })),
  ];
  const version = `policy version ${policyVersion}`;
  return (
    <>
      {policyVersion ? (
        <p className="text-muted">
          Judged by{" "}
          {linked ? (
            <Link href={versionPath(policyVersion)} className="link">
              {version}
            </Link>
          ) : (
            version
          )}
          .{sentArguments && " The gate changed its arguments."}
        </p>
      ) : null}
      <RuleOutcomes outcomes={outcomes} linked={linked} />
      <Differences {...record} />
    </>
  );
}

/** What would have been otherwise with the shadow rules in force, or without observe mode. */
export function Differences({
  shadowVerdict,
  observed = [],
}: Pick<CallDetails, "shadowVerdict" | "observed">) {
  return (
    <>
      {shadowVerdict && (
        <Notice tone="accent">
          With the shadow rules in force, the verdict would be{" "}
          <strong className="font-semibold">{shadowVerdict}</strong>.
        </Notice>
      )}
      {observed.length > 0 && (
        <Notice tone="warning">
          Observe mode skipped a hold. {observed.map((reason) => explainHold(reason as HoldReason)).join(" ")}
        </Notice>
      )}
    </>
  );
}
