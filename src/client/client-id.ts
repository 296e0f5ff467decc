const counterLimit = 36 ** 3

let lastMs = 0
let counter = 0
let prefix = ''
let tag: string | undefined

/** A unique `clientId` that sorts after all made here before it. The server indexes ordered ones much faster. */
export function newClientId(): string {
  // Unlike `randomUUID`, `getRandomValues` is there on pages served over plain HTTP.
  tag ??= (crypto.getRandomValues(new BigUint64Array(1))[0] as bigint).toString(36)
  const now = Date.now()
  if (now > lastMs || counter === counterLimit) {
    lastMs = Math.max(now, lastMs + 1)
    prefix = lastMs.toString(36).padStart(9, '0')
    counter = 0
  }
  return prefix + (counter++).toString(36).padStart(3, '0') + tag
}
