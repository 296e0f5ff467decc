import type { VNode } from 'preact'
import { useId, useState } from 'preact/hooks'
import type { UserRef } from '../../client/index.js'
import { Avatar } from '../kit/avatar.js'
import { useLoad } from '../kit/load.js'
import { useSettled } from '../kit/pages.js'
import { UserName } from '../kit/user-picker.js'
import { useRoom } from '../room/open-room.js'
import { api, me } from '../session.js'
import { t } from '../wording/composer.js'

const mentionBegun = /(?<![\w.+-])[@＠]([^\s@＠]{0,30})$/u

export interface Mentions {
  list: VNode | false
  /** For the text box, so that a screen reader follows the choice. */
  activeId: string | undefined
  /** Whether the key was for the list. */
  onKey(key: string): boolean
}

/** Offers the room's members while an `@` is being completed. `insert` replaces the last `length` units typed. */
export function useMentions(beforeCaret: string, insert: (text: string, length: number) => void): Mentions {
  const room = useRoom()
  const id = useId()
  const [step, setStep] = useState({ beforeCaret, index: 0, dismissed: false })
  const { index, dismissed } = step.beforeCaret === beforeCaret ? step : { index: 0, dismissed: false }
  const typed = mentionBegun.exec(beforeCaret.slice(-40))?.[1]
  const q = useSettled(typed, 80)
  const found = useLoad(async () => {
    if (q === undefined) return undefined
    const query = { q: q || undefined, limit: 8 }
    const { members } = await api.request('GET /api/rooms/:roomId/members', { params: room.params, query })
    return { q, members: members.filter((member) => member.id !== me().id) }
  }, [q]).value
  const offered = typed !== undefined && !dismissed && found ? found.members : []
  const pick = ({ name }: UserRef): void => insert(`@${name} `, (typed?.length ?? 0) + 1)

  function onKey(key: string): boolean {
    const chosen = offered[index]
    if (!chosen) return false
    // Enter must neither take a name that was offered for earlier letters, nor send half of one.
    if (found?.q !== typed) return key === 'Enter' || key === 'Tab'
    const move = { ArrowDown: 1, ArrowUp: offered.length - 1 }[key]
    if (move !== undefined) setStep({ beforeCaret, index: (index + move) % offered.length, dismissed: false })
    else if (key === 'Escape') setStep({ beforeCaret, index, dismissed: true })
    else if (key === 'Enter' || key === 'Tab') pick(chosen)
    else return false
    return true
  }
  const list = offered.length > 0 && (
    <div class="suggestions list" role="listbox" aria-label={t.mention}>
      {offered.map((member, at) => (
        <button
          key={member.id}
          id={`${id}-${at}`}
          type="button"
          class="item"
          role="option"
          tabIndex={-1}
          aria-selected={at === index}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => pick(member)}
        >
          <Avatar user={member} small online={room.online.value.has(member.id)} />
          <UserName user={member} />
        </button>
      ))}
    </div>
  )
  return { list, activeId: list ? `${id}-${index}` : undefined, onKey }
}
