import { Undo2 } from "lucide-react";
import { ReplayPanel } from "@/components/replay/replay-panel";
import type { Action } from "@/components/ui/action-result";
import { Button } from "@/components/ui/button";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import type { VersionDetail } from "@/lib/policy/versions";

export function RollBackDialog({ detail, rollBack }: { detail: VersionDetail; rollBack: Action }) {
  const { version, latest } = detail;
  const { added, changed, removed } = detail.rollBack;
  const effects = Object.entries({ "Brings back": added, Reverts: changed, Removes: removed }).filter(
    ([, names]) => names.length > 0,
  );
  if (effects.length === 0) return null;

  return (
    <ConfirmDialog
      // Someone else's save closes it, so that nobody confirms a list that they have not read.
      key={latest}
      wide
      trigger={
        <Button>
          <Undo2 aria-hidden />
          Roll back to this
        </Button>
      }
      title={`Roll back to version ${version}?`}
      description={`Its rules apply at once, as version ${latest + 1}. Those from the configuration file stay as they are.`}
      submit="Roll back"
      action={rollBack}
      values={{ version, from: latest }}
      success={`Rolled back to version ${version}`}
    >
      <DescriptionList>
        {effects.map(([effect, names]) => (
          <Description key={effect} term={effect}>
            {names.join(", ")}
          </Description>
        ))}
      </DescriptionList>
      <ReplayPanel change={{ kind: "roll-back", version }} />
    </ConfirmDialog>
  );
}
