"use client";

import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Button, ButtonLink } from "@/components/ui/button";
import { Checkbox, Field, Input } from "@/components/ui/field";
import { ConfirmDialog, FormDialog } from "@/components/ui/form-dialog";
import { Segments } from "@/components/ui/segments";
import { ShownOnce } from "@/components/ui/shown-once";
import { ChannelKind } from "@/lib/db/generated/enums";
import { EVENT_TYPES, USUAL_EVENTS } from "@/lib/notifications/events";
import type { ChannelView } from "@/lib/outreach/channel-views";
import { eventLabels, kindLabels } from "./labels";
import { readChannel } from "./read-channel";
import { SettingsFields } from "./settings-fields";

const kinds = Object.values(ChannelKind).map((value) => ({ value, label: kindLabels[value] }));

export function AddChannelDialog({ add }: { add: Action<{ id: string; secret?: string }> }) {
  const [kind, setKind] = useState<ChannelKind>("slack");
  return (
    <FormDialog
      wide
      trigger={
        <Button variant="primary">
          <Plus aria-hidden />
          Add channel
        </Button>
      }
      title="Add a channel"
      description="Messages carry masked content only. Credentials are encrypted, and not shown again."
      submit="Add channel"
      action={add}
      toInput={(data) => readChannel(data, kind, [])}
      renderResult={({ id, secret }) => (
        <>
          {secret && (
            <ShownOnce label="secret" secret={secret}>
              The receiver checks each request's signature with it.
            </ShownOnce>
          )}
          <p>The channel is added. Send a test from its page to see that it works.</p>
          <ButtonLink href={`/notifications/${id}`} className="w-fit">
            Open the channel
          </ButtonLink>
        </>
      )}
    >
      <Segments label="Kind" value={kind} options={kinds} onChange={setKind} />
      <ChannelFields name="" kind={kind} events={USUAL_EVENTS} groups={[]} shown={{}} hidden={[]} />
    </FormDialog>
  );
}

export function EditChannelDialog({ channel, update }: { channel: ChannelView; update: Action }) {
  return (
    <FormDialog
      wide
      trigger={<Button>Edit</Button>}
      title={`Edit ${channel.name}`}
      submit="Save"
      action={update}
      values={{ id: channel.id }}
      toInput={(data) => readChannel(data, channel.kind, channel.hidden)}
      success="Saved"
    >
      <ChannelFields {...channel} />
    </FormDialog>
  );
}

export function RemoveChannelDialog({ channel, remove }: { channel: ChannelView; remove: Action }) {
  const router = useRouter();
  return (
    <ConfirmDialog
      trigger={<Button>Remove</Button>}
      title={`Remove ${channel.name}?`}
      description="Its deliveries are erased, sent or not. Buttons that it has posted stop working."
      submit="Remove channel"
      action={remove}
      values={{ id: channel.id }}
      success={`${channel.name} removed`}
      onSuccess={() => router.replace("/notifications")}
    />
  );
}

function ChannelFields({
  name,
  kind,
  events,
  groups,
  shown,
  hidden,
}: Omit<ChannelView, "id" | "managed" | "destination">) {
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Name" name="name">
          <Input
            defaultValue={name}
            placeholder="on-call"
            autoComplete="off"
            autoCapitalize="none"
            required
          />
        </Field>
        <Field label="Approver groups" name="groups" hint="Optional. It then hears only of their requests.">
          <Input defaultValue={groups.join(", ")} placeholder="finance, on-call" autoCapitalize="none" />
        </Field>
      </div>
      <SettingsFields kind={kind} shown={shown} hidden={hidden} />
      <fieldset>
        <legend className="mb-1.5 font-medium">Events</legend>
        <div className="grid grid-cols-2 gap-2 sm:grid-cols-3">
          {EVENT_TYPES.map((type) => (
            <Checkbox
              key={type}
              name="events"
              value={type}
              label={eventLabels[type]}
              defaultChecked={events.includes(type)}
            />
          ))}
        </div>
      </fieldset>
    </>
  );
}
