import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { Message } from '../../client/index.js'
import { outbox } from '../composer/outbox.js'
import { pageVisible } from '../device.js'
import { Button } from '../kit/button.js'
import { Fault, Spinner } from '../kit/load.js'
import { MessageRow } from '../message/message-row.js'
import { PendingRow } from '../message/pending-row.js'
import { me } from '../session.js'
import { t } from '../wording/room.js'
import { dayName, sameDay } from '../wording/time.js'
import { useRoom } from './open-room.js'
import { RoomStart } from './room-start.js'
import { Scroller } from './scroller.js'
import type { Stretch } from './stretch.js'

const groupMs = 5 * 60_000

type Said = Pick<Message, 'sender' | 'createdAt' | 'replyTo' | 'deletedAt'>

/** Whether a message goes on from the one before it, and so needs no name and time of its own. */
function continues(before: Said | undefined, message: Said): boolean {
  if (before?.sender.id !== message.sender.id || message.replyTo) return false
  return Date.parse(message.createdAt) - Date.parse(before.createdAt) < groupMs
}

const steps: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 }

/** The arrow keys move among the messages, starting from the last one on the screen. */
function moveFocus(event: KeyboardEvent): void {
  const view = event.currentTarget as HTMLElement
  const step = steps[event.key]
  if (!step || event.altKey) return
  const rows = [...view.querySelectorAll<HTMLElement>('[data-seq]')]
  const at = rows.findIndex((row) => row.contains(event.target as Node))
  const next = at < 0 ? rows.findLast((row) => row.offsetTop < view.scrollTop + view.clientHeight) : rows[at + step]
  if (!next) return
  event.preventDefault()
  next.focus({ preventScroll: true })
  next.scrollIntoView({ block: 'nearest' })
}

export function MessageList({ stretch }: { stretch: Stretch }): VNode {
  const room = useRoom()
  const { timeline } = room
  const view = useRef<HTMLDivElement>(null)
  const scroller = useRef<Scroller | undefined>(undefined)
  useLayoutEffect(() => {
    scroller.current = new Scroller(view.current as HTMLElement, room)
    return () => scroller.current?.close()
  }, [])

  const { messages, older, newer } = stretch
  const goal = timeline.goal.value
  const unreadAfter = room.unreadAfter.value ?? Number.POSITIVE_INFINITY
  const firstUnread = messages.find((each) => each.seq > unreadAfter && each.sender.id !== me().id && !each.deletedAt)
  const pending = outbox.value.filter(
    ({ roomId, draft, seq }) =>
      roomId === room.id &&
      !newer &&
      (seq === undefined || seq > timeline.head.value) &&
      !messages.some(({ clientId }) => clientId === draft.clientId),
  )
  scroller.current?.notePosition()
  useLayoutEffect(() => scroller.current?.settle(), [stretch, goal, firstUnread, pending.length, pageVisible.value])

  const rows = messages.flatMap((message, index) => {
    const before = messages[index - 1]
    const newDay = before ? !sameDay(before.createdAt, message.createdAt) : !older
    const unread = message === firstUnread && (before !== undefined || !older)
    return [
      newDay && (
        <div key={`day ${message.id}`} class="divider">
          {dayName(message.createdAt)}
        </div>
      ),
      unread && (
        <div key="unread" class="divider unread">
          {t.newMessages}
        </div>
      ),
      <MessageRow
        key={message.id}
        message={message}
        continued={!newDay && !unread && continues(before, message)}
        linked={goal?.to === 'message' && goal.seq === message.seq}
      />,
    ].filter(Boolean)
  })
  const edge = timeline.fault.value ? (
    <Fault error={timeline.fault.value} retry={() => timeline.retry()} />
  ) : (
    <Spinner />
  )
  return (
    <div class="history">
      <div
        ref={view}
        class="history-view"
        data-newer={newer || undefined}
        role="log"
        aria-label={t.messages}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to reach a list that scrolls.
        tabIndex={0}
        onKeyDown={moveFocus}
      >
        <div class="history-rows">
          {older ? edge : <RoomStart />}
          {rows}
          {pending.map((entry, index) => (
            <PendingRow
              key={entry.draft.clientId}
              entry={entry}
              continued={continues(pending[index - 1] ?? messages.at(-1), entry)}
            />
          ))}
          {newer && edge}
        </div>
      </div>
      <JumpToEnd />
    </div>
  )
}

function JumpToEnd(): VNode | null {
  const { timeline } = useRoom()
  if (timeline.following.value) return null
  return (
    <div class="jump">
      <Button small icon="down" onClick={() => timeline.show({ to: 'end' })}>
        {t.jumpToEnd}
      </Button>
    </div>
  )
}
