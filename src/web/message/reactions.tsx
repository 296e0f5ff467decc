import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Message, Reaction } from '../../client/index.js'
import { openPopup } from '../kit/menu.js'
import { attempt } from '../kit/toast.js'
import { useRoom } from '../room/open-room.js'
import { api, client, me } from '../session.js'
import { t } from '../wording/composer.js'

const offered = '👍 ❤️ 😂 🎉 👀 ✅ 🙏 🔥 😀 😊 😍 🤔 😅 😮 😢 😡 👌 👏 🙌 💪 🤝 👋 👎 🤷 🚀 💯 ⭐ 💡 ☕ 🌹 ⚠️ ❌'.split(
  ' ',
)
const namesShown = 8

export function openEmojiPicker(anchor: Element, onPick: (emoji: string) => unknown): void {
  openPopup(anchor, t.emoji, (choose) => (
    <div class="emoji-grid">
      {offered.map((emoji) => (
        <button key={emoji} type="button" role="menuitem" onClick={() => choose(() => onPick(emoji))}>
          {emoji}
        </button>
      ))}
    </div>
  ))
}

export function toggleReaction({ id, reactions }: Message, emoji: string): Promise<void> {
  const own = reactions?.some((each) => each.emoji === emoji && each.userIds.includes(me().id))
  return own ? client.unreact(id, emoji) : client.react(id, emoji)
}

const names = new Map<string, Promise<string>>()

function nameOf(userId: string): Promise<string> {
  const name =
    names.get(userId) ??
    api.request('GET /api/users/:userId', { params: { userId } }).then(
      (user) => user.name,
      () => '?',
    )
  names.set(userId, name)
  return name
}

export function Reactions({ message }: { message: Message }): VNode {
  return (
    <div class="reactions row">
      {message.reactions?.map((reaction) => (
        <Chip key={reaction.emoji} message={message} reaction={reaction} />
      ))}
    </div>
  )
}

function Chip({ message, reaction: { emoji, userIds } }: { message: Message; reaction: Reaction }): VNode {
  const [who, setWho] = useState<string>()
  async function lookUp(): Promise<void> {
    const found = await Promise.all(userIds.slice(0, namesShown).map(nameOf))
    setWho(found.join(', ') + (userIds.length > namesShown ? '…' : ''))
  }
  return (
    <button
      type="button"
      title={who}
      aria-pressed={userIds.includes(me().id)}
      disabled={!useRoom().writable}
      onPointerEnter={lookUp}
      onClick={() => attempt(() => toggleReaction(message, emoji))}
    >
      {emoji} {userIds.length}
    </button>
  )
}
