import { consolePage } from "@/app/_console/console-page";
import { PolicyHeader } from "@/components/policy/policy-header";
import { SuggestionList } from "@/components/replay/suggestion-list";
import { may } from "@/lib/core/actor";
import { rulesInForce } from "@/lib/replay/requests";
import { adoptSuggestionAction } from "../replay-actions";

export const metadata = { title: "Suggestions" };

export default consolePage("see the policy", async ({ context, actor }) => {
  const { version } = await rulesInForce(context);
  const adopt = may(actor, "manage the policy") ? adoptSuggestionAction : undefined;
  return (
    <>
      <PolicyHeader actor={actor} current="Suggestions" />
      <SuggestionList version={version} adopt={adopt} />
    </>
  );
});
