import { eq } from 'drizzle-orm'
import type { Adapter } from '../chat-platforms/adapter.js'
import { topic } from '../platform/bus.js'
import { finder, param, type Reader } from '../platform/database/index.js'
import { AppError } from '../platform/errors.js'
import type { Keys } from '../platform/keys.js'
import type { DestinationOptions } from '../protocol/destinations.js'
import { destinations } from './tables.js'

export type DestinationRow = typeof destinations.$inferSelect

export interface Credentials {
  /** Empty where the stored credentials cannot be decrypted. */
  url: string
  secret: string | null
}

/** A destination with its credentials in the clear. It must never be logged or returned. */
export type Target = Omit<DestinationRow, 'options' | 'sealed'> & DestinationOptions & Credentials

/** A destination was added, changed or deleted. */
export const destinationChanged = topic<{ deleted?: true }>('destination.changed')

export const thisDestination = eq(destinations.id, param('destinationId'))
const findRow = finder(destinations, thisDestination)

/** What a write to a destination or its queue locks. */
export function lockOf(destinationId: string): string {
  return `destination ${destinationId}`
}

export function encryptCredentials(keys: Keys, { url, secret }: Credentials): string {
  return keys.encrypt('destination', JSON.stringify({ url, secret }))
}

export function toTarget(keys: Keys, { options, sealed, ...row }: DestinationRow): Target {
  const credentials = keys.decrypt('destination', sealed) ?? '{"url":"","secret":null}'
  return { ...row, listen: false, signIn: false, ...JSON.parse(options), ...JSON.parse(credentials) }
}

export async function findTarget(keys: Keys, from: Reader, destinationId: string): Promise<Target | undefined> {
  const row = await findRow.first(from, { destinationId })
  return row && toTarget(keys, row)
}

export async function requireTarget(keys: Keys, from: Reader, destinationId: string): Promise<Target> {
  const target = await findTarget(keys, from, destinationId)
  if (!target) throw new AppError('no_such_destination', { id: destinationId })
  return target
}

export function lacksRecipients({ info }: Adapter, { recipients }: Target): boolean {
  return info.settings.includes('recipients') && recipients.length === 0
}

export function sameCredentials(a: Target, b: Target): boolean {
  return a.url === b.url && a.secret === b.secret && a.appId === b.appId
}
