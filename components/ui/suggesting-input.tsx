import { type ComponentProps, useId } from "react";
import { Input } from "./field";

/** Takes any text, and offers the browser's own list of suggestions. */
export function SuggestingInput({
  suggestions,
  ...props
}: ComponentProps<"input"> & { suggestions: string[] }) {
  const id = useId();
  return (
    <>
      <Input
        list={suggestions.length > 0 ? id : undefined}
        autoComplete="off"
        autoCapitalize="none"
        {...props}
      />
      <datalist id={id}>
        {[...new Set(suggestions)].map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
    </>
  );
}
