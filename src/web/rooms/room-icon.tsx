import type { VNode } from 'preact'
import type { Room, UserRef } from '../../client/index.js'
import { Avatar } from '../kit/avatar.js'
import { Icon } from '../kit/icon.js'

export function RoomIcon({ room, online }: { room: Room & { peer?: UserRef }; online?: boolean }): VNode {
  if (room.peer) return <Avatar user={room.peer} online={online} />
  return (
    <span class="avatar room-icon">
      <Icon name={room.visibility === 'public' ? 'hash' : 'lock'} />
    </span>
  )
}
