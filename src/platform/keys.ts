import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto'
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

export const keyFileName = 'secret.key'

/** Signs and encrypts. Each purpose gets a key of its own, derived from the one secret. */
export class Keys {
  private readonly derived = new Map<string, Buffer>()

  constructor(private readonly secret: string) {}

  /** Compare signatures with `sameSecret`. */
  sign(purpose: string, text: string): string {
    return createHmac('sha256', this.key(`sign:${purpose}`))
      .update(text)
      .digest('base64url')
  }

  encrypt(purpose: string, text: string): string {
    const iv = randomBytes(12)
    const cipher = createCipheriv('aes-256-gcm', this.key(`encrypt:${purpose}`), iv)
    return Buffer.concat([iv, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString('base64url')
  }

  /** Undefined when `sealed` was altered, or made under another secret or purpose. */
  decrypt(purpose: string, sealed: string): string | undefined {
    const bytes = Buffer.from(sealed, 'base64url')
    try {
      const key = this.key(`encrypt:${purpose}`)
      const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, 12), { authTagLength: 16 })
      decipher.setAuthTag(bytes.subarray(-16))
      return Buffer.concat([decipher.update(bytes.subarray(12, -16)), decipher.final()]).toString()
    } catch {
      return undefined
    }
  }

  private key(purpose: string): Buffer {
    let key = this.derived.get(purpose)
    if (!key) {
      key = Buffer.from(hkdfSync('sha256', this.secret, '', purpose, 32))
      this.derived.set(purpose, key)
    }
    return key
  }
}

/** `LINKROOM_SECRET_KEY`, or else the data folder's key, which is made on first use. */
export function loadKeys(given: string | undefined, dataDir: string): Keys {
  if (given) return new Keys(given)
  const file = join(dataDir, keyFileName)
  if (!existsSync(file)) {
    // Renamed into place, so that a crash never leaves half a key.
    writeFileSync(`${file}.new`, `${randomBytes(32).toString('base64url')}\n`, { mode: 0o600, flush: true })
    renameSync(`${file}.new`, file)
  }
  return new Keys(readFileSync(file, 'utf8').trim())
}
