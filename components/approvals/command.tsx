import type { ArgumentField } from "@/components/catalog/trial/argument-fields";
import { VisibleText } from "@/components/ui/visible-text";
import { WORKSPACE } from "@/lib/facts/coding/workspace";
import { type JsonObject, objectOr } from "@/lib/json/value";
import { ArgumentList } from "./argument-list";
import { LongText } from "./long-text";

/** A coding agent's shell call: the command as a terminal would show it, where it runs, and then any other arguments. */
export function Command({ args, fields }: { args: JsonObject; fields: ArgumentField[] }) {
  const { command, [WORKSPACE]: workspace, ...others } = args;
  const { cwd, root } = objectOr(workspace);
  return (
    <>
      <figure aria-label="Command" className="divide-y rounded-lg border text-xs leading-5">
        <div className="bg-subtle px-3 py-2.5 font-mono text-[0.8125rem]">
          <LongText key={String(command)} text={String(command)} />
        </div>
        <figcaption className="wrap-anywhere px-3 py-2 text-muted">
          Runs in <Folder path={cwd} />
          {root && root !== cwd ? (
            <>
              , in the project <Folder path={root} />
            </>
          ) : null}
        </figcaption>
      </figure>
      {Object.keys(others).length > 0 && <ArgumentList args={others} fields={fields} />}
    </>
  );
}

function Folder({ path }: { path: unknown }) {
  if (typeof path !== "string" || path === "") return "a folder that the host did not name";
  return <VisibleText text={path} className="font-mono text-ink" />;
}
