import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { limits, type RoomDetail } from '../../client/index.js'
import { touch } from '../device.js'
import { Button } from '../kit/button.js'
import { attempt } from '../kit/toast.js'
import { plainText } from '../markdown/parse.js'
import { canEdit, startEditing } from '../message/actions.js'
import { openEmojiPicker } from '../message/reactions.js'
import { type OpenRoom, useRoom } from '../room/open-room.js'
import { roomTitle } from '../rooms/room-list.js'
import { client } from '../session.js'
import { common } from '../wording/common.js'
import { t } from '../wording/composer.js'
import { type Draft, draftOf } from './draft.js'
import { DraftCards } from './draft-cards.js'
import { Purpose, TypingLine, Uploads } from './draft-parts.js'
import { useMentions } from './mentions.js'
import { send } from './outbox.js'

const typingGapMs = limits.typingShownMs - 2_000
/** What Safari gives for the Enter that ends a composition, by which time `isComposing` is false. */
const imeKeyCode = 229

function isReady({ text, uploads }: Draft): boolean {
  if (text.value.length > limits.textLength || uploads.value.some(({ file }) => !file)) return false
  return text.value.trim() !== '' || uploads.value.length > 0
}

async function submit(room: OpenRoom, draft: Draft): Promise<void> {
  if (!isReady(draft)) return
  const text = draft.text.value.trimEnd()
  if (draft.messageId) {
    await client.edit(draft.messageId, { text })
    if (room.editing.value === draft) room.editing.value = undefined
    return
  }
  const files = draft.uploads.value.flatMap(({ file }) => file ?? [])
  const replyTo = draft.replyTo.value
  const dropped = draft.dropped.value
  const extras = {
    replyToId: replyTo?.id,
    fileIds: files.length > 0 ? files.map(({ id }) => id) : undefined,
    skipPreviews: dropped.length > 0 ? dropped : undefined,
  }
  send(room.id, { text, ...extras }, { replyTo, files })
  draft.clear()
  await room.timeline.show({ to: 'end' })
}

export function Composer({ detail }: { detail: RoomDetail }): VNode {
  const room = useRoom()
  const draft = room.editing.value ?? draftOf(room.id)
  const text = draft.text.value
  const replyTo = draft.replyTo.value
  const box = useRef<HTMLTextAreaElement>(null)
  const chooser = useRef<HTMLInputElement>(null)
  const typedAt = useRef(0)
  const [input, setInput] = useState({ text, caret: text.length, pasted: false })
  const [caret, setCaret] = useState(0)
  const mentions = useMentions(text.slice(0, caret), insert)
  useLayoutEffect(() => {
    if (!touch.value || replyTo || draft.messageId) box.current?.focus()
  }, [draft, replyTo])

  function changed({ value, selectionEnd }: HTMLTextAreaElement, pasted = false): void {
    draft.text.value = value
    setCaret(selectionEnd)
    setInput({ text: value, caret: selectionEnd, pasted })
    if (!value) typedAt.current = 0
    else if (!draft.messageId && Date.now() - typedAt.current > typingGapMs) {
      typedAt.current = Date.now()
      client.typing(room.id)
    }
  }

  function insert(inserted: string, replacing = 0): void {
    const area = box.current as HTMLTextAreaElement
    area.setRangeText(inserted, area.selectionStart - replacing, area.selectionEnd, 'end')
    area.focus()
    changed(area)
  }

  function cancel(): void {
    draft.replyTo.value = undefined
    room.editing.value = undefined
  }

  function finish(): void {
    typedAt.current = 0
    box.current?.focus()
    attempt(() => submit(room, draft))
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key } = event
    if (event.isComposing || event.keyCode === imeKeyCode || event.altKey) return
    if (mentions.onKey(key)) event.preventDefault()
    else if (key === 'Escape') cancel()
    else if (key === 'Enter' && !event.shiftKey && (!touch.value || event.ctrlKey || event.metaKey)) {
      event.preventDefault()
      finish()
    } else if (key === 'ArrowUp' && !text) {
      const last = room.timeline.stretch.value?.messages.findLast(canEdit)
      event.preventDefault()
      if (last) startEditing(room, last)
    }
  }

  function onPaste(event: ClipboardEvent): void {
    const data = event.clipboardData
    // Spreadsheets and word processors copy a picture of the text along with it.
    const isRichText = data?.types.includes('text/html') && data.types.includes('text/plain')
    if (!data?.files.length || isRichText || draft.messageId) return
    event.preventDefault()
    draft.attach(data.files)
  }

  const excess = text.length - limits.textLength
  return (
    <div class="composer">
      {mentions.list}
      <div class="composer-box">
        {draft.messageId && <Purpose icon="edit" text={t.editing} onCancel={cancel} />}
        {replyTo && (
          <Purpose icon="reply" text={t.replying(replyTo.sender.name, plainText(replyTo.text))} onCancel={cancel} />
        )}
        {detail.previews && !draft.messageId && <DraftCards draft={draft} input={input} />}
        <Uploads draft={draft} />
        <div class="composer-line">
          {!draft.messageId && <Button icon="clip" label={t.attach} onClick={() => chooser.current?.click()} />}
          {/* The wrapper repeats the text unseen, and so gives the box its height. */}
          <div class="growing" data-text={text}>
            <textarea
              ref={box}
              rows={1}
              dir="auto"
              value={text}
              aria-label={t.message}
              aria-activedescendant={mentions.activeId}
              placeholder={t.placeholder(roomTitle(detail))}
              onInput={(event) => changed(event.currentTarget, /Paste|Drop/.test(event.inputType))}
              onKeyDown={onKeyDown}
              onKeyUp={(event) => setCaret(event.currentTarget.selectionEnd)}
              onClick={(event) => setCaret(event.currentTarget.selectionEnd)}
              onPaste={onPaste}
            />
          </div>
          <Button icon="smile" label={t.emoji} onClick={(button) => openEmojiPicker(button, insert)} />
          <Button
            kind="primary"
            icon={draft.messageId ? 'check' : 'send'}
            label={draft.messageId ? common.save : t.send}
            disabled={!isReady(draft)}
            onClick={finish}
          />
        </div>
      </div>
      {excess > 0 ? (
        <small class="typing fault" role="alert">
          {t.tooLong(excess)}
        </small>
      ) : (
        <TypingLine />
      )}
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          draft.attach(currentTarget.files ?? [])
          currentTarget.value = ''
          box.current?.focus()
        }}
      />
    </div>
  )
}
