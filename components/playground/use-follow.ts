import { useEffect, useRef } from "react";

/** Keeps the end of a scrolling element in view whenever `contents` changes. */
export function useFollow<Box extends HTMLElement>(contents: unknown[]) {
  const box = useRef<Box>(null);
  useEffect(() => {
    if (contents.length > 0) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [contents]);
  return box;
}
