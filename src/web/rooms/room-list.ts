import { computed, signal } from '@preact/signals'
import type { Message, Room, RoomSummary, UserRef } from '../../client/index.js'
import { excerpt } from '../../protocol/text.js'
import { plainText } from '../markdown/parse.js'
import { api, client, me } from '../session.js'
import { t } from '../wording/shell.js'

/** The user's rooms, once they have been read. */
export const rooms = signal<RoomSummary[]>()

const activeAt = (room: RoomSummary): number => Date.parse((room.lastMessage ?? room).createdAt)

/** Those that are not archived, the most recently active first. */
export const activeRooms = computed(() =>
  (rooms.value ?? []).filter((room) => !room.archivedAt).sort((a, b) => activeAt(b) - activeAt(a)),
)

export function roomTitle(room: Pick<Room, 'name'> & { peer?: UserRef }): string {
  return room.peer?.name ?? room.name
}

export function lastLine({ lastMessage, peer }: RoomSummary): string {
  if (!lastMessage) return t.noMessages
  const { sender, text } = lastMessage
  const from = sender.id === me().id ? t.from(t.you) : peer ? '' : t.from(sender.name)
  return from + (plainText(text) || t.attachment)
}

export function joinedRoom(roomId: string): RoomSummary | undefined {
  return rooms.peek()?.find(({ id }) => id === roomId)
}

let reading: Promise<true> | undefined
let outdated = false
/** What has changed since the reading left, which its answer may lack. */
const changes = new Map<string, Partial<RoomSummary>>()

/** Reads the list. Calls that come meanwhile share one more reading. */
export function refreshRooms(): Promise<true> {
  outdated = true
  reading ??= readUntilCurrent().finally(() => {
    reading = undefined
  })
  return reading
}

async function readUntilCurrent(): Promise<true> {
  while (outdated) {
    outdated = false
    changes.clear()
    const answer = await api.request('GET /api/rooms')
    rooms.value = answer.rooms.map((room) => ({ ...room, ...changes.get(room.id) }))
  }
  return true
}

/** For news from the socket. If this fails the connection is down, and the list is read again once it is back. */
export function refreshRoomsQuietly(): void {
  refreshRooms().catch(() => {})
}

export function changeRoom(roomId: string, change: Partial<RoomSummary>): void {
  if (reading) changes.set(roomId, { ...changes.get(roomId), ...change })
  rooms.value = rooms.peek()?.map((room) => (room.id === roomId ? { ...room, ...change } : room))
}

/** Counts a new message of the open room, for which the server sends no `activity`. */
export function countMessage({ id, roomId, seq, sender, text, createdAt, mentions }: Message): void {
  const room = joinedRoom(roomId)
  if (!room || seq <= (room.lastMessage?.seq ?? 0)) return
  const mentioned = mentions?.some(({ userId }) => userId === me().id)
  changeRoom(roomId, {
    lastMessage: { id, seq, sender, text: excerpt(text), createdAt },
    ...(sender.id === me().id
      ? { readSeq: seq, unreadCount: 0, mentionCount: 0 }
      : { unreadCount: room.unreadCount + 1, mentionCount: room.mentionCount + (mentioned ? 1 : 0) }),
  })
}

export function followRooms(): void {
  client.on('activity', ({ type: _, roomId, ...activity }) => {
    // One from before this page's last read mark would flash a badge. Another follows when the mark is stored.
    if (activity.readSeq >= (joinedRoom(roomId)?.readSeq ?? 0)) changeRoom(roomId, activity)
  })
  for (const type of ['room.added', 'room.changed', 'room.removed'] as const) client.on(type, refreshRoomsQuietly)
  // What happened between the first reading and the socket's start was told to nobody.
  const stop = client.on('state', () => {
    stop()
    refreshRoomsQuietly()
  })
}
