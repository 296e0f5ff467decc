const counterLimit = 36 ** 3
const halfLimit = 36 ** 5

const digits = (value: number, length: number): string => (value | 0).toString(36).padStart(length, '0')

let lastMs = 0
let counter = 0
let prefix = ''
let tag: string | undefined

/**
 * An id that sorts after all that this process has made, so that index inserts land on one page. It is unique among
 * processes, and guessable: it must never grant access.
 */
export function newId(): string {
  // Unlike `randomUUID`, `getRandomValues` is there on pages served over plain HTTP.
  tag ??= (crypto.getRandomValues(new BigUint64Array(1))[0] as bigint).toString(36).padStart(10, '0').slice(-10)
  const now = Date.now()
  if (now > lastMs || counter === counterLimit) {
    lastMs = Math.max(now, lastMs + 1)
    // In two halves, since small integers are written out many times faster.
    const high = Math.floor(lastMs / halfLimit)
    prefix = digits(high, 4) + digits(lastMs - high * halfLimit, 5)
    counter = 0
  }
  return prefix + digits(counter++, 3) + tag
}
