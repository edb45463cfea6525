import { consolePage } from "@/app/_console/console-page";
import { DefinitionDiff } from "@/components/catalog/tool/definition-diff";
import { describeRoute } from "@/components/policy/labels";
import { RollBackDialog } from "@/components/policy/roll-back-dialog";
import { Badge } from "@/components/ui/badge";
import { CodeBlock } from "@/components/ui/code";
import { type Filter, FilterBar } from "@/components/ui/filter-bar";
import { PageHeader } from "@/components/ui/page-header";
import { Pagination } from "@/components/ui/pagination";
import { Section } from "@/components/ui/section";
import { AbsoluteTime } from "@/components/ui/time";
import { nameActors } from "@/lib/auth/users";
import { may } from "@/lib/core/actor";
import { getVersion, type VersionDetail } from "@/lib/policy/versions";
import { rollBackPolicyAction } from "../../actions";

export const metadata = { title: "Policy version" };

const MOST_LISTED = 200;

export default consolePage<{ version: string }>(
  "see the policy",
  async ({ context, actor, params, query }) => {
    const detail = await getVersion(context, actor, params.version, {
      against: query.against,
      cursor: query.cursor,
    });
    const { version, latest, against, actorId, via, at, restoredFrom, diffs, text } = detail;
    const nameOf = await nameActors(context, [actorId]);
    return (
      <>
        <PageHeader
          back={{ label: "Versions", href: "/policy/versions" }}
          title={`Version ${version}`}
          status={version === latest && <Badge tone="success">In force</Badge>}
          description={
            <>
              Saved by {nameOf(actorId)}
              {describeRoute(via)}, <AbsoluteTime at={at} />.
              {restoredFrom !== null && ` It brought back version ${restoredFrom}.`}
            </>
          }
          actions={
            may(actor, "manage the policy") && (
              <RollBackDialog detail={detail} rollBack={rollBackPolicyAction} />
            )
          }
        />
        <Section
          title={against === 0 ? "Changes from no rules" : `Changes from version ${against}`}
          actions={latest > 1 && <FilterBar filters={[comparisonFilter(detail)]} />}
        >
          <DefinitionDiff changes={diffs.items} />
          {diffs.items.length === 0 && <p className="text-muted">No rule differs, though their order may.</p>}
          <Pagination next={diffs.next} />
        </Section>
        <Section title="Its rules" description={!text && "It has none."}>
          {text && <CodeBlock label={`rules of version ${version}`} text={text} />}
        </Section>
      </>
    );
  },
);

function comparisonFilter({ version, latest, against }: VersionDetail): Filter {
  const recent = Array.from({ length: Math.min(latest, MOST_LISTED) }, (_, age) => latest - age);
  const others = [...new Set([...recent, against])].filter((other) => other !== version && other > 0);
  return {
    name: "against",
    label: "Compare with",
    any: "The version before",
    options: others.map((other) => ({
      value: String(other),
      label: `Version ${other}${other === latest ? ", in force" : ""}`,
    })),
  };
}
