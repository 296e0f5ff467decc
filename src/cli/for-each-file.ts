const parallelCopies = 8

/** Runs a few at a time. After a failure it starts no more, and waits for the rest, so that the caller can clear up. */
export async function forEachFile<T>(items: readonly T[], work: (item: T) => Promise<unknown>): Promise<void> {
  let next = 0
  const failures: unknown[] = []
  const worker = async (): Promise<void> => {
    while (next < items.length && failures.length === 0) {
      await work(items[next++] as T).catch((error: unknown) => failures.push(error))
    }
  }
  await Promise.all(Array.from({ length: parallelCopies }, worker))
  if (failures.length > 0) throw failures[0]
}
