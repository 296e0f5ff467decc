import { randomBytes, type ScryptOptions, scrypt, timingSafeEqual } from 'node:crypto'
import { promisify } from 'node:util'
import pLimit from 'p-limit'
import { AppError } from '../platform/errors.js'

/** log2 N, r and p: one of OWASP's settings, at 32 MiB a hash. Each hash keeps its own, so these can be raised. */
export const cost = [15, 8, 3]

// Node's four worker threads also serve files and DNS, so hashes get two.
const inTurn = pLimit(2)
const maxWaiting = 100
const scryptAsync = promisify<string, string, number, ScryptOptions, Buffer>(scrypt)

export function refuseIfBusy(): void {
  if (inTurn.pendingCount >= maxWaiting) {
    throw new AppError('passwords_busy', { count: maxWaiting }, 5)
  }
}

function derive(password: string, salt: string, [logN = 0, r = 0, p]: number[]): Promise<Buffer> {
  refuseIfBusy()
  const N = 2 ** logN
  // The same keys give different code points on different devices and input methods.
  return inTurn(() => scryptAsync(password.normalize('NFKC'), salt, 32, { N, r, p, maxmem: 256 * N * r }))
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('base64url')
  return ['scrypt', ...cost, salt, (await derive(password, salt, cost)).toString('base64url')].join('$')
}

/** Takes as long with no hash as with one, so that its time does not tell which usernames exist. */
export async function passwordMatches(password: string, hash: string | null | undefined): Promise<boolean> {
  if (!hash) return hashPassword(password).then(() => false)
  const [, logN, r, p, salt = '', key = ''] = hash.split('$')
  return timingSafeEqual(await derive(password, salt, [logN, r, p].map(Number)), Buffer.from(key, 'base64url'))
}
