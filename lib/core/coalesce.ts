/**
 * Wraps a job so that runs never overlap. Each caller gets a run that began after it asked,
 * and all who ask during one run share the next.
 */
export function coalesce<Result>(job: () => Promise<Result>): () => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  let next: Promise<Result> | undefined;

  function run() {
    next = undefined;
    return job();
  }

  return () => {
    if (!next) {
      next = last.then(run, run);
      last = next;
    }
    return next;
  };
}
