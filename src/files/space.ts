import { eq, sql } from 'drizzle-orm'
import { param, type Reader, selector } from '../platform/database/index.js'
import { diskSpace } from '../platform/disk-space.js'
import { AppError } from '../platform/errors.js'
import type { Settings } from '../platform/settings.js'
import { files } from './tables.js'

const mebibyte = 1024 * 1024

const usedBy = selector(
  { bytes: sql`coalesce(sum(${files.size}), 0)`.mapWith(Number) },
  files,
  eq(files.uploaderId, param('userId')),
)

/** The name under which servers take turns to add to a user's uploads. */
export const quotaLock = (userId: string): string => `uploads of ${userId}`

/** Refuses unless `size` more bytes fit in the user's quota. */
export async function checkQuota(
  from: Reader,
  { uploadQuotaMb }: Settings,
  userId: string,
  size: number,
): Promise<void> {
  if (uploadQuotaMb === 0) return
  const used = Number((await usedBy.first(from, { userId }))?.bytes)
  if (used + size > uploadQuotaMb * mebibyte) throw new AppError('upload_quota', { limit: uploadQuotaMb })
}

/** Refuses unless `size` more bytes leave the reserve free, which keeps room for the database. */
export async function checkReserve(settings: Settings, size: number): Promise<void> {
  const { free, reserve } = await diskSpace(settings)
  if (free - size < reserve) throw new AppError('disk_reserve', {}, 60)
}
