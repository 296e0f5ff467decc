import type { VNode } from 'preact'
import { Button } from '../kit/button.js'
import { showSecret } from '../kit/copy.js'
import { RoomIcon } from '../rooms/room-icon.js'
import { roomTitle } from '../rooms/room-list.js'
import { api, me } from '../session.js'
import { t } from '../wording/room.js'
import { useRoom } from './open-room.js'

async function invite(roomId: string): Promise<void> {
  const { url } = await api.request('POST /api/invitations', { body: { roomIds: [roomId] } })
  showSecret(t.invite, t.inviteHint, url)
}

/** What stands above a room's first message. */
export function RoomStart(): VNode | null {
  const detail = useRoom().detail.value
  if (!detail) return null
  return (
    <div class="room-start">
      <RoomIcon room={detail} />
      <h2>{roomTitle(detail)}</h2>
      <p class="muted">{detail.previews ? t.startWithCards : t.start}</p>
      {me().admin && !detail.peer && detail.memberCount === 1 && (
        <Button small icon="people" onClick={() => invite(detail.id)}>
          {t.invite}
        </Button>
      )}
    </div>
  )
}
