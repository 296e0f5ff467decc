import type { VNode } from 'preact'
import type { Message } from '../../client/index.js'
import { quoteOf } from '../../protocol/apply-event.js'
import { Draft, draftOf } from '../composer/draft.js'
import { Button } from '../kit/button.js'
import { copy } from '../kit/copy.js'
import { openForm } from '../kit/dialog.js'
import { openMenu } from '../kit/menu.js'
import { type OpenRoom, ranks, useRoom } from '../room/open-room.js'
import { openDirect } from '../rooms/start.js'
import { api, client, me } from '../session.js'
import { common } from '../wording/common.js'
import { t } from '../wording/message.js'
import { t as shell } from '../wording/shell.js'
import { messageHref } from './anchor.js'
import { openEmojiPicker, toggleReaction } from './reactions.js'

export function canEdit({ sender, deletedAt }: Message): boolean {
  return sender.id === me().id && !deletedAt
}

export function canRemove(room: OpenRoom, { sender }: Message): boolean {
  return sender.id === me().id || room.rank >= ranks.moderator
}

export function startEditing(room: OpenRoom, { id, text }: Message): void {
  room.editing.value = new Draft(text, id)
}

function openMessageMenu(button: HTMLElement, room: OpenRoom, message: Message): void {
  const { id, text, sender, pinnedAt } = message
  const { writable } = room
  const mayMessage = sender.id !== me().id && !me().confined && !room.detail.value?.peer
  const confirmDeletion = (): void =>
    openForm({
      title: t.deleteMessage,
      body: t.deleteHint,
      submit: common.delete,
      danger: true,
      onSubmit: () => client.delete(id),
    })
  const showReplies = (): void => {
    room.panel.value = { repliesTo: id }
  }
  openMenu(button, [
    writable && canEdit(message) && { label: common.edit, icon: 'edit', run: () => startEditing(room, message) },
    { label: t.copyLink, icon: 'link', run: () => copy(`${api.url}/${messageHref(message)}`) },
    text !== '' && { label: t.copyText, icon: 'copy', run: () => copy(text) },
    { label: t.showReplies, icon: 'chat', run: showReplies },
    writable && { label: pinnedAt ? t.unpin : t.pin, icon: 'pin', run: () => client[pinnedAt ? 'unpin' : 'pin'](id) },
    mayMessage && { label: shell.newDirect, icon: 'person', run: () => openDirect(sender.id) },
    canRemove(room, message) && { label: common.delete, icon: 'trash', danger: true, run: confirmDeletion },
  ])
}

export function Toolbar({ message }: { message: Message }): VNode {
  const room = useRoom()
  function reply(): void {
    room.editing.value = undefined
    draftOf(room.id).replyTo.value = quoteOf(message)
  }
  return (
    <div class="toolbar">
      {room.writable && (
        <>
          <Button
            small
            icon="smile"
            label={t.react}
            onClick={(button) => openEmojiPicker(button, (emoji) => toggleReaction(message, emoji))}
          />
          <Button small icon="reply" label={t.reply} onClick={reply} />
        </>
      )}
      <Button small icon="more" label={common.more} onClick={(button) => openMessageMenu(button, room, message)} />
    </div>
  )
}
