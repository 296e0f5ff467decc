/** A value that this browser keeps. Storage may be blocked or full, and then nothing is kept. */
export function readStored<T>(key: string): T | undefined {
  try {
    return JSON.parse(localStorage.getItem(`linkroom.${key}`) ?? 'null') ?? undefined
  } catch {
    return undefined
  }
}

/** Keeps a value, or forgets it when given `undefined`. */
export function store(key: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(`linkroom.${key}`)
    else localStorage.setItem(`linkroom.${key}`, JSON.stringify(value))
  } catch {
    // The page works on without it.
  }
}
