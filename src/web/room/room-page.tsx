import type { VNode } from 'preact'
import { useEffect, useLayoutEffect, useMemo, useState } from 'preact/hooks'
import type { RoomDetail } from '../../client/index.js'
import { Composer } from '../composer/composer.js'
import { draftOf } from '../composer/draft.js'
import { Button } from '../kit/button.js'
import { Empty, Fault, Spinner } from '../kit/load.js'
import { Page } from '../kit/page.js'
import { toast } from '../kit/toast.js'
import { SidePanel } from '../panel/side-panel.js'
import { refreshRooms, rooms } from '../rooms/room-list.js'
import { route } from '../router.js'
import { api, reconnects } from '../session.js'
import { codeOf, describeError } from '../wording/errors.js'
import { t } from '../wording/room.js'
import { dateTime } from '../wording/time.js'
import { MessageList } from './message-list.js'
import { OpenRoom, RoomContext, useRoom } from './open-room.js'
import { RoomHeader } from './room-header.js'
import type { Goal } from './timeline.js'

const isRefusal = (error: unknown): boolean => codeOf(error) === 'not_found' || codeOf(error) === 'forbidden'

/** Opens the history at the linked message, or else at the first unread one. */
async function land(room: OpenRoom, messageId: string | undefined, stillWanted: () => boolean): Promise<void> {
  const { timeline } = room
  const after = timeline.stretch.peek() ? undefined : room.unreadAfter.peek()
  const usual: Goal = after === undefined ? { to: 'end' } : { to: 'unread', seq: after + 1 }
  if (!messageId) return timeline.show(usual)
  try {
    const { roomId, seq } = await api.request('GET /api/messages/:messageId', { params: { messageId } })
    if (stillWanted()) await timeline.show(roomId === room.id ? { to: 'message', seq } : usual)
  } catch (error) {
    if (stillWanted() && !timeline.stretch.peek()) await timeline.show(usual)
    if (timeline.stretch.peek()) toast(isRefusal(error) ? t.messageGone : describeError(error), 'danger')
  }
}

export function RoomPage(): VNode {
  const roomId = route.value[1] ?? ''
  // Joining or leaving changes what may be read, so the room is opened afresh.
  return <Opened key={rooms.value?.some(({ id }) => id === roomId)} roomId={roomId} address={route.value} />
}

function Opened({ roomId, address }: { roomId: string; address: string[] }): VNode {
  const room = useMemo(() => new OpenRoom(roomId), [])
  useLayoutEffect(() => () => room.close(), [])
  useLayoutEffect(() => {
    room.refresh()
    room.timeline.retry()
  }, [reconnects.value])
  useLayoutEffect(() => {
    let wanted = true
    land(room, address[2], () => wanted)
    return () => {
      wanted = false
    }
  }, [address])

  const detail = room.detail.value
  const fault = room.fault.value
  if (!detail || isRefusal(fault)) {
    return (
      <Page title="">
        {!fault && <Spinner />}
        {isRefusal(fault) ? (
          <Empty icon="lock" text={t.unavailable} />
        ) : (
          fault && <Fault error={fault} retry={() => room.refresh()} />
        )}
      </Page>
    )
  }
  return (
    <RoomContext.Provider value={room}>
      <Conversation detail={detail} />
      <SidePanel detail={detail} />
    </RoomContext.Provider>
  )
}

function Conversation({ detail }: { detail: RoomDetail }): VNode {
  const room = useRoom()
  const [dropping, setDropping] = useState(false)
  function onDrag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return
    event.preventDefault()
    setDropping(room.writable && event.type === 'dragover')
    if (room.writable && event.type === 'drop') draftOf(room.id).attach(event.dataTransfer.files)
  }
  return (
    <main class="page" onDragOver={onDrag} onDragLeave={onDrag} onDrop={onDrag}>
      <RoomHeader detail={detail} />
      <History />
      {room.writable ? <Composer detail={detail} /> : <ReadOnly detail={detail} />}
      {dropping && <div class="drop-zone">{t.dropFiles}</div>}
    </main>
  )
}

function History(): VNode {
  const { timeline } = useRoom()
  const stretch = timeline.stretch.value
  if (stretch) return <MessageList stretch={stretch} />
  const fault = timeline.fault.value
  return (
    <div class="history">
      {!fault && <Spinner />}
      {isRefusal(fault) ? (
        <Empty icon="chat" text={t.joinToRead} />
      ) : (
        fault && <Fault error={fault} retry={() => timeline.retry()} />
      )}
    </div>
  )
}

/** Stands in for the composer, and says why. */
function ReadOnly({ detail: { archivedAt, muted } }: { detail: RoomDetail }): VNode {
  const room = useRoom()
  useEffect(() => {
    if (!muted?.until) return
    // No event marks the end of a mute. The clocks may differ, so it is asked after, not assumed.
    const timer = setTimeout(
      () => room.refresh(),
      Math.min(Math.max(Date.parse(muted.until) - Date.now(), 1000), 3.6e6),
    )
    return () => clearTimeout(timer)
  }, [muted])
  if (archivedAt) return <p class="read-only">{t.isArchived}</p>
  if (muted) return <p class="read-only">{muted.until ? t.mutedUntil(dateTime(muted.until)) : t.youAreMuted}</p>
  return (
    <div class="read-only">
      <Button
        kind="primary"
        onClick={() => api.request('POST /api/rooms/:roomId/join', { params: room.params }).then(refreshRooms)}
      >
        {t.joinRoom}
      </Button>
    </div>
  )
}
