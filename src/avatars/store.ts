import { randomBytes } from 'node:crypto'
import { eq } from 'drizzle-orm'
import { requireAccount, saveUser } from '../accounts/index.js'
import { userRef } from '../platform/actor.js'
import type { Bus } from '../platform/bus.js'
import { deleter, finder, inserter, param, selector, type Transaction } from '../platform/database/index.js'
import { AppError } from '../platform/errors.js'
import { makeThumbnail } from '../platform/thumbnail.js'
import type { UserRef } from '../protocol/common.js'
import { avatars } from './tables.js'

type Row = typeof avatars.$inferSelect
type Picture = Pick<Row, 'name' | 'contentType' | 'bytes'>

const side = 256
const ofUser = eq(avatars.userId, param('userId'))
const insertAvatar = inserter(avatars)
export const deleteAvatar = deleter(avatars, ofUser)
export const lastClaim = selector({ claimHash: avatars.claimHash, claimedAt: avatars.claimedAt }, avatars, ofUser)
export const avatarByName = finder(avatars, 'name')

export const noPicture: Picture = { name: null, contentType: null, bytes: null }

/** Shrinks an image and drops its metadata. The bytes that were sent are never stored or served. */
export async function toPicture(source: Buffer): Promise<Picture> {
  const small = await makeThumbnail(source, side)
  if (!small) throw new AppError('avatar_unreadable')
  const name = randomBytes(16).toString('base64url')
  return { name, contentType: small.contentType, bytes: small.bytes.toString('base64') }
}

/** Replaces a user's picture. The last claim is kept unless one is given, so the same JWT does not undo an upload. */
export async function saveAvatar(
  bus: Bus,
  tx: Transaction,
  userId: string,
  picture: Picture & Partial<Row>,
): Promise<UserRef> {
  const user = await requireAccount(tx, userId)
  const claim = (await lastClaim.first(tx, { userId })) ?? { claimHash: null, claimedAt: null }
  await deleteAvatar(tx, { userId })
  await insertAvatar(tx, { ...claim, ...picture, userId })
  return userRef(await saveUser(bus, tx, { ...user, avatar: picture.name && `/api/avatars/${picture.name}` }))
}
