import { Card, Section } from "@/components/ui/section";
import { RelativeTime } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import type { Message } from "@/lib/demo/demo";

const SHOWN_MESSAGES = 12;
const SHOWN_CHARACTERS = 1500;

export function Channel({
  name,
  audience,
  messages,
}: {
  name: string;
  audience: string;
  messages: Message[];
}) {
  return (
    <Section title={`#${name}`} description={audience}>
      <Card className="p-0">
        {messages.length === 0 && (
          <p className="px-4 py-8 text-center text-muted">Nothing has been posted yet.</p>
        )}
        <ol aria-label={`Messages in #${name}`} className="divide-y">
          {messages
            .slice(-SHOWN_MESSAGES)
            .reverse()
            .map(({ id, text, at }) => (
              <li key={id} className="px-4 py-2.5">
                <p className="text-muted text-xs">
                  <RelativeTime at={new Date(at)} />
                </p>
                <VisibleText multiline text={text.slice(0, SHOWN_CHARACTERS)} />
                {text.length > SHOWN_CHARACTERS && (
                  <p className="text-muted text-xs">And {text.length - SHOWN_CHARACTERS} more characters.</p>
                )}
              </li>
            ))}
        </ol>
      </Card>
    </Section>
  );
}
