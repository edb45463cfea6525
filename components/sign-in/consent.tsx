"use client";

import { useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Badge } from "@/components/ui/badge";
import { Form, FormActions, SubmitButton } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { VisibleText } from "@/components/ui/visible-text";
import type { ConsentView } from "@/lib/oauth/consent";

const MOST_GRANTS_SHOWN = 12;

export function Consent({ request, answer }: { request: ConsentView; answer: Action<string> }) {
  const { ticket, clientName, publisher, destination, isLocal, team, grants } = request;
  const [isAnswered, setAnswered] = useState(false);
  // An app's own scheme opens the app, and leaves this page where it is.
  if (isAnswered)
    return <Notice tone="success">Your answer was sent. You can go back to your client.</Notice>;

  return (
    <Form
      action={answer}
      toInput={(data) => ({ ticket, allow: data.get("answer") === "allow" })}
      onSuccess={(url) => {
        setAnswered(true);
        window.location.replace(url);
      }}
    >
      <dl className="wrap-anywhere flex flex-col gap-3 [&_dt]:text-muted [&_dt]:text-xs">
        <div>
          <dt>{publisher ? `Named by ${publisher}` : "It calls itself"}</dt>
          <dd className="font-medium">
            <VisibleText text={clientName} />
          </dd>
        </div>
        <div>
          <dt>Access goes to</dt>
          <dd className="font-medium">
            {isLocal ? `A program on this computer (${destination})` : destination}
          </dd>
        </div>
        <div>
          <dt>{team ? `Tools, as one of the team ${team}` : "Tools"}</dt>
          <dd className="mt-1 flex flex-wrap gap-1">
            {grants.slice(0, MOST_GRANTS_SHOWN).map((grant) => (
              <Badge key={grant}>{grant}</Badge>
            ))}
            {grants.length > MOST_GRANTS_SHOWN && `and ${grants.length - MOST_GRANTS_SHOWN} more`}
            {grants.length === 0 &&
              "None yet. An admin can put you in a team, and the client then gets its tools."}
          </dd>
        </div>
      </dl>
      <Notice tone="warning">
        Allow it only if you have just started this from your own client
        {isLocal ? "" : `, and trust ${destination}`}.
      </Notice>
      <FormActions>
        <SubmitButton name="answer" value="deny" variant="secondary">
          Deny
        </SubmitButton>
        <SubmitButton name="answer" value="allow">
          Allow
        </SubmitButton>
      </FormActions>
    </Form>
  );
}
