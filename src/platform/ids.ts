import { hash, randomBytes, timingSafeEqual } from 'node:crypto'

export { newId } from '../protocol/ordered-id.js'

/** 192 random bits, safe in a URL, after a prefix that tells what kind of secret it is. */
export function newSecret(kind: string): string {
  return `${kind}_${randomBytes(24).toString('base64url')}`
}

/** What is stored of a secret from `newSecret`. Passwords need a slow hash instead. */
export function hashSecret(secret: string): string {
  return hash('sha256', secret, 'base64url')
}

export function sameSecret(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(hashSecret(a)), Buffer.from(hashSecret(b)))
}
