import { Field, Input, Select, Textarea } from "@/components/ui/field";
import type { ChannelKind } from "@/lib/db/generated/enums";
import type { ChannelView } from "@/lib/outreach/channel-views";

type Stored = Pick<ChannelView, "shown" | "hidden">;

const verbatim = { autoComplete: "off", autoCapitalize: "none", spellCheck: false };

/** Where a channel of this kind sends, and with which credentials. */
export function SettingsFields({ kind, ...stored }: Stored & { kind: ChannelKind }) {
  const Fields = { slack: SlackFields, email: EmailFields, webhook: WebhookFields }[kind];
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Fields {...stored} />
    </div>
  );
}

function SlackFields({ shown, hidden }: Stored) {
  const users = Object.entries(shown.users ?? {}).map((pair) => pair.join(" "));
  return (
    <>
      <Field label="Slack channel" name="channel" hint="Its id or name. Invite the app to it.">
        <Input defaultValue={shown.channel} placeholder="#approvals" required {...verbatim} />
      </Field>
      <HiddenField
        label="Bot token"
        name="token"
        hidden={hidden}
        required
        hint="With chat:write, users:read and users:read.email."
      />
      <HiddenField
        label="Signing secret"
        name="signingSecret"
        hidden={hidden}
        required
        hint="Under Basic Information in the Slack app."
      />
      <HiddenField
        label="API URL"
        name="apiUrl"
        type="url"
        hidden={hidden}
        hint="Optional. For GovSlack or a proxy."
      />
      <Field
        label="Members"
        name="users"
        className="sm:col-span-2"
        hint="Optional, for those with another address in Slack: a member id and a Gatehouse address on each line."
      >
        <Textarea
          rows={Math.max(1, users.length)}
          defaultValue={users.join("\n")}
          placeholder="U012AB3CD name@example.com"
          {...verbatim}
        />
      </Field>
    </>
  );
}

function EmailFields({ shown, hidden }: Stored) {
  return (
    <>
      <Field label="Mail server" name="host">
        <Input defaultValue={shown.host} placeholder="smtp.example.com" required {...verbatim} />
      </Field>
      <div className="grid grid-cols-[5rem_1fr] gap-4">
        <Field label="Port" name="port">
          <Input defaultValue={shown.port} inputMode="numeric" placeholder="587" />
        </Field>
        <Field label="Encryption" name="tls">
          <Select defaultValue={shown.tls}>
            <option value="">Required, unless local</option>
            <option value="starttls">STARTTLS</option>
            <option value="implicit">TLS from the start</option>
            <option value="none">None</option>
          </Select>
        </Field>
      </div>
      <Field label="User name" name="user" hint="Optional.">
        <Input defaultValue={shown.user} {...verbatim} />
      </Field>
      <HiddenField label="Password" name="password" hidden={hidden} />
      <Field label="From" name="from">
        <Input
          defaultValue={shown.from}
          inputMode="email"
          placeholder="gatehouse@example.com"
          required
          {...verbatim}
        />
      </Field>
      <Field
        label="To"
        name="to"
        hint="Optional, with commas. By default a request goes to those who may decide it, and the rest to admins."
      >
        <Input defaultValue={shown.to?.join(", ")} inputMode="email" {...verbatim} />
      </Field>
    </>
  );
}

function WebhookFields({ hidden }: Stored) {
  return (
    <>
      <HiddenField label="URL" name="url" type="url" hidden={hidden} required />
      <HiddenField
        label="Secret"
        name="secret"
        hidden={hidden}
        hint={hidden.length > 0 ? undefined : "Optional. By default, Gatehouse makes one."}
      />
    </>
  );
}

interface HiddenFieldProps extends Pick<Stored, "hidden"> {
  label: string;
  name: string;
  hint?: string;
  type?: "password" | "url";
  required?: boolean;
}

/** A setting that is never shown again. Left empty, it keeps what is stored. */
function HiddenField({ label, name, hint, hidden, type = "password", required }: HiddenFieldProps) {
  const isStored = hidden.includes(name);
  return (
    <Field label={label} name={name} hint={hint}>
      <Input
        {...verbatim}
        type={type}
        // A password manager would otherwise fill in the admin's own.
        autoComplete={type === "password" ? "new-password" : "off"}
        required={required && !isStored}
        placeholder={isStored ? "Stored. Type to replace it." : undefined}
      />
    </Field>
  );
}
