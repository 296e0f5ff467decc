const prefix = 'linkroom.'

/** Storage may be blocked or full. The page then works on without it. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage)
  } catch {
    return undefined
  }
}

export function readStored<T>(key: string): T | undefined {
  return withStorage((storage) => JSON.parse(storage.getItem(prefix + key) ?? 'null') ?? undefined)
}

/** Keeps a value in this browser, or forgets it when given `undefined`. */
export function store(key: string, value: unknown): void {
  withStorage((storage) =>
    value === undefined ? storage.removeItem(prefix + key) : storage.setItem(prefix + key, JSON.stringify(value)),
  )
}

export function storedKeys(start: string): string[] {
  const keys = withStorage((storage) => Object.keys(storage)) ?? []
  return keys.filter((key) => key.startsWith(prefix + start)).map((key) => key.slice(prefix.length))
}

export function forgetStored(start: string): void {
  for (const key of storedKeys(start)) store(key, undefined)
}
