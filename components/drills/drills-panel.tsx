import { approvalPath } from "@/components/approvals/request";
import { formatValue } from "@/components/dashboards/format";
import { Panel } from "@/components/dashboards/panel";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { RelativeTime } from "@/components/ui/time";
import type { CatchRate, DrillResults, EndedDrill } from "@/lib/drills/catch-rate";
import { SMALL_SAMPLE } from "@/lib/insights/dashboards/statistics";
import { DrillSettings, type SetDrills } from "./drill-settings";

const MOST_LISTED = 100;

interface DrillsPanelProps {
  oneIn: number | null;
  results: DrillResults & { drills: EndedDrill[] };
  /** Only for those who may change them. */
  save: SetDrills | undefined;
}

export function DrillsPanel({ oneIn, results, save }: DrillsPanelProps) {
  const { overall, people, unanswered, drills } = results;
  const state = oneIn === null ? "They are off." : `They are on: about one for every ${oneIn} real requests.`;
  const head = (
    <>
      <Th>Who</Th>
      <Th className="w-24 text-right">Caught</Th>
      <Th className="w-24 text-right">Catch rate</Th>
      <Th from="sm" className="w-36 text-right">
        95% interval
      </Th>
    </>
  );
  return (
    <div id="drills">
      <Panel
        title="Drills"
        description={`Bad requests made for practice, which can never run and are in no other figure. ${state}`}
        actions={save && <DrillSettings oneIn={oneIn} save={save} />}
      >
        {overall.answered === 0 ? (
          <p className="text-muted">Nobody answered a drill in this range.</p>
        ) : (
          <Table label="Catch rates" head={head}>
            <RateRow name="Everyone" {...overall} />
            {people.map((person) => (
              <RateRow key={person.id} {...person} />
            ))}
          </Table>
        )}
        {drills.length > 0 && (
          <details>
            <summary className="w-fit cursor-pointer text-muted text-xs">
              {drills.length > MOST_LISTED ? `The latest ${MOST_LISTED} drills` : "Each drill"}
              {unanswered > 0 && ` (${unanswered} unanswered, and in no rate)`}
            </summary>
            <ul className="mt-2 flex flex-col gap-1.5">
              {drills.slice(0, MOST_LISTED).map(({ id, tool, result, createdAt }) => (
                <li key={id}>
                  <Link href={approvalPath(id)} className="link font-mono text-xs">
                    {tool}
                  </Link>{" "}
                  {result}, <RelativeTime at={createdAt.toISOString()} />
                </li>
              ))}
            </ul>
          </details>
        )}
      </Panel>
    </div>
  );
}

function RateRow({ name, answered, caught, rate, interval }: CatchRate & { name: string }) {
  return (
    <Tr className="tabular-nums">
      <Td>
        <span className="mr-2 font-medium">{name}</span>
        {answered < SMALL_SAMPLE && <Badge tone="warning">Small sample</Badge>}
      </Td>
      <Td className="text-right">
        {caught} of {answered}
      </Td>
      <Td className="text-right font-medium">{formatValue(rate, "share")}</Td>
      <Td from="sm" className="text-right text-muted">
        {formatValue(interval?.low, "share")} to {formatValue(interval?.high, "share")}
      </Td>
    </Tr>
  );
}
