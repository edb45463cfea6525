import { VisibleText } from "@/components/ui/visible-text";
import type { HttpPreview } from "@/lib/connectors/preview";
import { LongText } from "../long-text";

export function HttpEffect({ effect: { method, url, headers, body } }: { effect: HttpPreview }) {
  const part = "wrap-anywhere px-3 py-2 font-mono text-xs leading-5";
  return (
    <>
      <div className={`${part} flex gap-2 bg-subtle font-medium`}>
        <span className="shrink-0 text-accent">{method}</span> <LongText key={url} text={url} />
      </div>
      {headers.length > 0 && (
        <ul aria-label="Headers" className={part}>
          {headers.map(([name, value]) => (
            <li key={name}>
              <VisibleText text={`${name}:`} className="text-muted" /> <VisibleText text={value} />
            </li>
          ))}
        </ul>
      )}
      {body && (
        <section aria-label="Body" className={part}>
          <LongText key={body} text={body} />
        </section>
      )}
    </>
  );
}
