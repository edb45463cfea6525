/** Asks for each item while the one before it is being used. */
export async function* readAhead<Item>(source: AsyncIterator<Item>): AsyncGenerator<Item> {
  function ask() {
    const coming = source.next();
    // Nobody waits for it if the reader stops first.
    coming.catch(() => {});
    return coming;
  }
  for (let step = await ask(); !step.done; ) {
    const coming = ask();
    yield step.value;
    step = await coming;
  }
}
