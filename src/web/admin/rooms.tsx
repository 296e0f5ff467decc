import { type Signal, signal } from '@preact/signals'
import type { VNode } from 'preact'
import { useRef, useState } from 'preact/hooks'
import { limits, type Room } from '../../client/index.js'
import { Loaded, useLoad } from '../kit/load.js'
import { useSettled } from '../kit/pages.js'
import { SearchBox } from '../kit/search-box.js'
import { api } from '../session.js'
import { say } from '../wording/language.js'
import { words } from './parts.js'

const t = {
  direct: say('A direct room', '私聊'),
  find: say('Find a room', '搜索房间'),
  none: say('No room found.', '没有找到房间。'),
  others: say(
    (count: number) => ` and ${count} more`,
    (count) => ` 及另外 ${count} 个`,
  ),
}

const namesShown = 3
const searchFrom = 7
const freshMs = 60_000
const names = new Map<string, { name: Signal<string>; at: number }>()

function remember({ id, name }: Pick<Room, 'id' | 'name'>): void {
  const entry = names.get(id) ?? { name: signal(''), at: 0 }
  entry.name.value = name || t.direct
  names.set(id, { ...entry, at: Date.now() })
}

/** Asked for one by one: a host application can have far more rooms than a page could list. */
export function roomName(roomId: string): string {
  const known = names.get(roomId)
  const name = known?.name ?? signal('…')
  if (!known || Date.now() - known.at > freshMs) {
    names.set(roomId, { name, at: Date.now() })
    api
      .request('GET /api/rooms/:roomId', { params: { roomId } })
      .then(remember, () => remember({ id: roomId, name: roomId }))
  }
  return name.value
}

export function roomNames(roomIds: string[]): string {
  const listed = roomIds.slice(0, namesShown).map(roomName).join(words.separator) || '—'
  return roomIds.length > namesShown ? listed + t.others(roomIds.length - namesShown) : listed
}

interface PickerProps {
  label: string
  hint?: string
  /** With it, the form's `roomIds` are any number of rooms. Without it, `roomId` is exactly one. */
  many?: boolean
  initial?: string[]
}

export function RoomPicker({ label, hint, many, initial = [] }: PickerProps): VNode {
  const [typed, setTyped] = useState('')
  const q = useSettled(typed.trim())
  const [chosen, setChosen] = useState(initial)
  const found = useLoad(async () => {
    const query = { all: true, q: q || undefined, limit: limits.pageSize }
    const { rooms } = await api.request('GET /api/directory', { query })
    rooms.forEach(remember)
    return rooms.filter(({ archivedAt }) => !archivedAt).map(({ id }) => id)
  }, [q])
  const searchable = useRef(false)
  searchable.current ||= (found.value?.length ?? 0) >= searchFrom
  function toggle(id: string, checked: boolean): void {
    if (many) setChosen(checked ? [...chosen, id] : chosen.filter((each) => each !== id))
    else setChosen([id])
  }
  // The chosen stay in the form, whatever the search finds.
  const listed = (ids: string[] = []): string[] => [...chosen.filter((id) => !ids.includes(id)), ...ids]
  return (
    <fieldset>
      <legend>{label}</legend>
      {searchable.current && <SearchBox label={t.find} value={typed} onChange={setTyped} />}
      <div class="admin-choices">
        {listed(found.value).map((id) => (
          <label key={id} class="checkbox">
            <input
              type={many ? 'checkbox' : 'radio'}
              name={many ? 'roomIds' : 'roomId'}
              value={id}
              required={!many}
              checked={chosen.includes(id)}
              onChange={(event) => toggle(id, event.currentTarget.checked)}
            />
            {roomName(id)}
          </label>
        ))}
        <Loaded from={found}>{(ids) => ids.length === 0 && <small>{t.none}</small>}</Loaded>
      </div>
      {hint && <small>{hint}</small>}
    </fieldset>
  )
}
