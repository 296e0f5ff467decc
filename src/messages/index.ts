import type { Actor } from '../platform/actor.js'
import type { Batched } from '../platform/batches.js'
import type { Reader, Transaction } from '../platform/database/index.js'
import type { Platform } from '../platform/index.js'
import type { RoomEvent } from '../protocol/events.js'
import type { Unread } from '../protocol/message-routes.js'
import type { Edit, Message, SystemNotice } from '../protocol/messages.js'
import type { ReplyOf } from '../protocol/routes.js'
import { createCheck } from './before-send/index.js'
import { completeMessage, type Ending } from './complete.js'
import type { Context, Extension } from './context.js'
import { deleteMessage, eraseWrittenBy } from './delete.js'
import { createDiskFloor } from './disk-floor.js'
import { createEdit } from './edit.js'
import { messagesAfter, readMany, readMessage } from './history.js'
import { settleLateCards } from './late-cards.js'
import { attachLateFiles } from './late-files.js'
import { loadMessages } from './load.js'
import { setPinned } from './pins.js'
import { pruneRoom } from './prune.js'
import { purgeMessages } from './purge.js'
import { setReaction } from './reactions.js'
import { handleReceipts } from './receipts.js'
import { createRefreshPreview } from './refresh-preview.js'
import { removePreview } from './remove-preview.js'
import { type Cursor, eventsAfter, readEvents } from './replay.js'
import { handleRoutes } from './routes.js'
import { createSend, type Send } from './send.js'
import { storeNotice } from './store.js'
import { handleThreads } from './threads/index.js'
import { markRead, startNewMembersRead } from './unread.js'

export { readActivity } from './activity.js'
export { plainLinks } from './cards.js'
export type { Extension, Origin, Sending } from './context.js'
export { newestKey } from './load.js'
export { readReceipts } from './receipts.js'
export { storedBytes } from './sizes.js'
export { stillUnread } from './still-unread.js'
export { checkText } from './text.js'
export { followerIds, readThreadStates, threadChanged } from './threads/follows.js'
export { roomRead } from './unread.js'

/** Methods that take an `actor` check that actor's rights. The others trust their caller. */
export interface Messages {
  /** Resolves once the message is on disk. One sender's calls for a room are stored in the order made. */
  send: Send
  /** The host application's check, if it has set one. It is for text that bypasses `send` and `edit`. */
  beforeSend: Context['beforeSend']
  edit(actor: Actor, id: string, edit: Edit): Promise<Message>
  /** Gives a message with no files the uploads that were not ready when it was sent. */
  attach(actor: Actor, id: string, fileIds: string[]): Promise<void>
  delete(actor: Actor, id: string): Promise<Message>
  removePreview(actor: Actor, id: string, index: number): Promise<Message>
  refreshPreview(actor: Actor, id: string, index: number): Promise<Message>
  setReaction(actor: Actor, id: string, emoji: string, present: boolean): Promise<void>
  setPinned(actor: Actor, id: string, pinned: boolean): Promise<void>
  markRead(actor: Actor, roomId: string, upTo?: number): Promise<Unread>
  read(actor: Actor, id: string): Promise<Message>
  /** One batch of events, which may be fewer than `limit` though more follow. */
  readEvents(actor: Actor, roomId: string, cursor: Cursor): Promise<ReplyOf<'GET /api/rooms/:roomId/events'>>
  /** Those of `ids` that are not deleted, in order. The caller has checked that `actor` may read them. */
  readMany(actor: Actor, ids: string[]): Promise<Batched<Message>>

  /** The whole messages that exist among `ids`, deleted ones included, by id. */
  load(from: Reader, ids: Iterable<string>): Promise<Map<string, Message>>
  /** The next batch of a room's messages past the seq `after`, thread replies included. */
  after(from: Reader, roomId: string, after: number): Promise<Message[]>
  /** The next events past `after`, each with its message as it is now. Large messages make it fewer than `limit`. */
  eventsAfter(from: Reader, roomId: string, after: number, limit: number): Promise<RoomEvent[]>
  /** Ends a streaming message. `alongside` runs in the same transaction. */
  complete(id: string, ending: Ending, alongside: (tx: Transaction) => Promise<void>): Promise<Message>
  /** Stores a message from `systemUser`. */
  notice(tx: Transaction, roomId: string, notice: SystemNotice): Promise<Message>
  /** Deletes every message and reaction of a user who can no longer write. */
  eraseWrittenBy(userId: string): Promise<void>
  /** Removes a few of a room's events and messages from before `cutoff`. Resolves to 0 once none is left. */
  prune(roomId: string, cutoff: number): Promise<number>
  extend(extension: Extension): void
}

/** What the features above this one are given. */
export type Features = Pick<Context, 'accounts' | 'events' | 'rooms'> & { messages: Messages }

export function createMessages(
  platform: Platform,
  features: Pick<Context, 'accounts' | 'events' | 'rooms' | 'links'>,
): Messages {
  const context: Context = { ...platform, ...features, extensions: [], checkDisk: createDiskFloor(platform) }
  context.beforeSend = createCheck(context)
  const messages: Messages = {
    beforeSend: context.beforeSend,
    send: createSend(context),
    edit: createEdit(context),
    attach: attachLateFiles.bind(null, context),
    delete: deleteMessage.bind(null, context),
    removePreview: removePreview.bind(null, context),
    refreshPreview: createRefreshPreview(context),
    setReaction: setReaction.bind(null, context),
    setPinned: setPinned.bind(null, context),
    markRead: markRead.bind(null, context),
    read: readMessage.bind(null, context),
    complete: completeMessage.bind(null, context),
    readEvents: readEvents.bind(null, context),
    load: loadMessages.bind(null, context),
    readMany: readMany.bind(null, context),
    after: messagesAfter.bind(null, context),
    eventsAfter: eventsAfter.bind(null, context),
    notice: storeNotice.bind(null, context),
    eraseWrittenBy: eraseWrittenBy.bind(null, context),
    prune: pruneRoom.bind(null, context),
    extend: (extension) => void context.extensions.push(extension),
  }
  features.rooms.onDelete({ purge: (roomId) => purgeMessages(context, roomId) })
  settleLateCards(context)
  startNewMembersRead(context)
  handleReceipts(context)
  handleRoutes(context, messages)
  handleThreads(context)
  return messages
}
