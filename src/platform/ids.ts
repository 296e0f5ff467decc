import { createHash, randomBytes, timingSafeEqual } from 'node:crypto'

let lastMs = 0
let prefix = ''
let counter = 0
const counterLimit = 36 ** 3
const processTag = randomBytes(5).toString('hex')

/**
 * An id that sorts after all that this process has made, so that index inserts land on one page. It is unique among
 * servers, and guessable: use `newSecret` for anything that grants access.
 */
export function newId(): string {
  const now = Date.now()
  if (now > lastMs || counter === counterLimit) {
    lastMs = Math.max(now, lastMs + 1)
    prefix = lastMs.toString(36).padStart(9, '0')
    counter = 0
  }
  return prefix + (counter++).toString(36).padStart(3, '0') + processTag
}

/** 192 random bits, safe in a URL, after a prefix that tells what kind of secret it is. */
export function newSecret(kind: string): string {
  return `${kind}_${randomBytes(24).toString('base64url')}`
}

/** What is stored of a secret from `newSecret`. Passwords need a slow hash instead. */
export function hashSecret(secret: string): string {
  return createHash('sha256').update(secret).digest('base64url')
}

export function sameSecret(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(hashSecret(a)), Buffer.from(hashSecret(b)))
}
