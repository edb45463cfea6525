"use client";

import { findNodeAtLocation, type ParseError, parseTree } from "jsonc-parser";
import { useMemo } from "react";
import { CodeEditor } from "@/components/ui/code-editor";
import { describeFault, type Fault } from "@/lib/catalog/overlay/overlay";

const EXAMPLE = '{ "properties": { "limit": { "maximum": 100 }, "customer": { "fixed": "subject" } } }';

export function OverlayJson({
  text,
  faults,
  onChange,
}: {
  text: string;
  faults: Fault[];
  onChange(text: string): void;
}) {
  const diagnostics = useMemo(() => locate(text, faults), [text, faults]);
  return (
    <CodeEditor
      label="Overlay as JSON"
      hideLabel
      language="json"
      value={text}
      onChange={onChange}
      diagnostics={diagnostics}
      minLines={8}
      hint={`For example: ${EXAMPLE}`}
    />
  );
}

/** Underlines the key of each fault, or the first slip in the syntax. */
export function locate(text: string, faults: Fault[]) {
  const slips: ParseError[] = [];
  const tree = parseTree(text, slips, { disallowComments: true });
  return faults.map((fault) => {
    const path = fault.place.map((key, index) =>
      fault.place[index - 1] === "enum" && /^\d+$/.test(key) ? Number(key) : key,
    );
    const node = tree && path.length > 0 ? findNodeAtLocation(tree, path) : undefined;
    const key = node?.parent?.type === "property" ? node.parent.children?.[0] : node;
    const { offset, length } = key ?? slips[0] ?? { offset: 0, length: 0 };
    return { start: offset, end: offset + length, message: describeFault(fault) };
  });
}
