import type { VNode } from 'preact'
import { limits, type Message } from '../../client/index.js'
import { Button } from '../kit/button.js'
import { Icon } from '../kit/icon.js'
import { useLoad } from '../kit/load.js'
import { useRoom } from '../room/open-room.js'
import { joinedRoom, roomTitle } from '../rooms/room-list.js'
import { api, client } from '../session.js'
import { t } from '../wording/message.js'
import { dateTime } from '../wording/time.js'
import { canRemove } from './actions.js'
import { messageHref, ownPath } from './anchor.js'
import { LinkCard } from './link-card.js'
import { summary } from './summary.js'

/** One card for each distinct link. */
export function Cards({ message }: { message: Message }): VNode {
  const removable = canRemove(useRoom(), message)
  const seen = new Set<string>()
  let quoted = 0
  const cards = message.links.map((link, index) => {
    if (seen.has(link.url)) return null
    seen.add(link.url)
    const messageId = ownPath(link.url)?.[2]
    if (messageId) return ++quoted <= limits.cardsPerMessage && <MessageCard key={link.url} messageId={messageId} />
    return (
      <LinkCard key={link.url} link={link}>
        {removable && (
          <Button small icon="close" label={t.removeCard} onClick={() => client.removePreview(message.id, index)} />
        )}
      </LinkCard>
    )
  })
  return <div class="cards">{cards}</div>
}

/** A link to a linkroom message. Nothing of it is stored: each reader loads it with their own rights. */
function MessageCard({ messageId }: { messageId: string }): VNode {
  const { timeline } = useRoom()
  const atHand = timeline.stretch.value?.messages.find(({ id }) => id === messageId)
  const loaded = useLoad(
    async () => atHand ?? api.request('GET /api/messages/:messageId', { params: { messageId } }),
    [atHand],
  )
  const message = loaded.value
  if (!message) {
    return (
      <div class="card-frame">
        <div class="card">
          {loaded.error ? <span class="card-text">{t.messageHidden}</span> : <span class="skeleton" />}
        </div>
      </div>
    )
  }
  const room = joinedRoom(message.roomId)
  return (
    <div class="card-frame">
      <a class="card" href={messageHref(message)}>
        <span class="grow">
          <bdi class="card-title">{message.sender.name}</bdi>
          <bdi class="card-text clip">{summary(message)}</bdi>
          <span class="card-host">
            <Icon name="chat" />
            {[room && roomTitle(room), dateTime(message.createdAt)].filter(Boolean).join(' · ')}
          </span>
        </span>
      </a>
    </div>
  )
}
