import { Checkbox, Field, Input } from "@/components/ui/field";
import type { Draft } from "@/lib/policy/builder/draft";
import type { Editing } from "./editing";

/** The token that the saved rule has, which the page never sees. */
export interface StoredToken {
  /** Where it is sent. */
  url: string;
  isDropped: boolean;
  setDropped(isDropped: boolean): void;
}

const originOf = (url: string) => (URL.canParse(url) ? new URL(url).origin : undefined);

export function ConsultFields({ editing, storedToken }: { editing: Editing; storedToken?: StoredToken }) {
  const { draft, update, faultAt } = editing;
  const { url, token, timeoutMs } = draft.consult;
  const change = (fields: Partial<Draft["consult"]>) => update({ consult: { ...draft.consult, ...fields } });
  const canKeep = storedToken && originOf(storedToken.url) === originOf(url);

  function tokenHint(): string {
    if (!storedToken) return "Optional. It is sent as a bearer token, and never shown again.";
    return canKeep
      ? "Leave it empty to keep the stored token."
      : "The stored token is not sent to another origin. Enter one for this address, if it needs one.";
  }

  return (
    <div className="grid gap-3 sm:grid-cols-[minmax(0,1fr)_9rem]">
      <Field
        label="Decision point"
        error={faultAt("consult", "url")}
        hint="It speaks OPA’s data API, and sees each call’s raw arguments. If it fails to answer, the call is denied."
        className="sm:col-span-2"
      >
        <Input
          inputMode="url"
          value={url}
          placeholder="http://127.0.0.1:8181/v1/data/gatehouse/allow"
          onChange={({ target }) => change({ url: target.value })}
        />
      </Field>
      <Field label="Token" error={faultAt("consult", "token")} hint={tokenHint()}>
        <Input
          type="password"
          autoComplete="new-password"
          value={token}
          onChange={({ target }) => change({ token: target.value })}
        />
      </Field>
      <Field label="Time-out, in ms" error={faultAt("consult", "timeoutMs")}>
        <Input
          inputMode="numeric"
          placeholder="2000"
          value={timeoutMs}
          onChange={({ target }) => change({ timeoutMs: target.value })}
        />
      </Field>
      {canKeep && token === "" && (
        <Checkbox
          label="Remove the stored token"
          checked={storedToken.isDropped}
          onChange={({ target }) => storedToken.setDropped(target.checked)}
        />
      )}
    </div>
  );
}
