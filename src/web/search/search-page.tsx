import { signal } from '@preact/signals'
import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { QueryOf, UserRef } from '../../client/index.js'
import { fold } from '../../protocol/search-terms.js'
import { Button } from '../kit/button.js'
import { openDialog } from '../kit/dialog.js'
import { Field, Select } from '../kit/field.js'
import { Empty } from '../kit/load.js'
import { Page } from '../kit/page.js'
import { Paged, usePages, useSettled } from '../kit/pages.js'
import { SearchBox } from '../kit/search-box.js'
import { UserList } from '../kit/user-picker.js'
import { RoomIcon } from '../rooms/room-icon.js'
import { rooms, roomTitle } from '../rooms/room-list.js'
import { go, href } from '../router.js'
import { api } from '../session.js'
import { t } from '../wording/search.js'
import { Result } from './result.js'

interface Wanted {
  typed: string
  roomId?: string
  sender?: UserRef
  /** Days, as a date field gives them. */
  since?: string
  until?: string
  hasLink?: boolean
  hasFile?: boolean
}

/** It outlasts the page, so that Back from a result finds the search as it was left. */
const wanted = signal<Wanted>({ typed: '' })

function want(change: Partial<Wanted>): void {
  wanted.value = { ...wanted.value, ...change }
}

/** Opens the search page, for one room or for all. */
export function openSearch(roomId?: string): void {
  want({ roomId })
  go('search')
}

function queryOf({ typed, roomId, sender, since, until, hasLink, hasFile }: Wanted): QueryOf<'GET /api/search'> {
  // The reader means the days of their own time zone.
  const moment = (day: string | undefined, time: string): string | undefined =>
    (day && new Date(`${day}T${time}`).toJSON()) || undefined
  return {
    q: typed.trim() || undefined,
    roomId,
    senderId: sender?.id,
    since: moment(since, '00:00'),
    until: moment(until, '23:59:59.999'),
    hasLink: hasLink || undefined,
    hasFile: hasFile || undefined,
  }
}

export function SearchPage(): VNode {
  const box = useRef<HTMLInputElement>(null)
  useLayoutEffect(() => {
    box.current?.focus()
    box.current?.select()
  }, [])
  const settled = useSettled(wanted.value)
  const query = queryOf(settled)
  const { q = '', roomId } = query
  const asking = Object.values({ ...query, roomId: undefined }).some(Boolean)
  const named = q && !roomId ? rooms.value?.filter((room) => fold(roomTitle(room)).includes(fold(q))) : []
  return (
    <Page title={t.search}>
      <div class="stack narrow">
        <SearchBox
          inputRef={box}
          label={t.placeholder}
          value={wanted.value.typed}
          onChange={(typed) => want({ typed })}
        />
        <Filters />
        <div class="list">
          {named?.slice(0, 5).map((room) => (
            <a key={room.id} class="item" href={href('rooms', room.id)}>
              <RoomIcon room={room} />
              <b class="clip">{roomTitle(room)}</b>
            </a>
          ))}
          {asking ? <Results query={query} /> : <Empty icon="search" text={t.hint} />}
        </div>
      </div>
    </Page>
  )
}

function Results({ query }: { query: QueryOf<'GET /api/search'> }): VNode {
  const found = usePages(
    async (cursor) => {
      const { messages, next } = await api.request('GET /api/search', { query: { ...query, cursor } })
      return [messages, next]
    },
    [JSON.stringify(query)],
  )
  return (
    <Paged from={found}>
      {(messages) =>
        messages.length === 0 && !found.more ? (
          <Empty text={t.nothing} />
        ) : (
          messages.map((message) => <Result key={message.id} message={message} query={query.q ?? ''} />)
        )
      }
    </Paged>
  )
}

function chooseSender(): void {
  openDialog(t.sender, (close) => (
    <UserList
      except={[]}
      onPick={(sender) => {
        want({ sender })
        close()
      }}
    />
  ))
}

function Filters(): VNode {
  const { roomId = '', sender, since, until, hasLink = false, hasFile = false } = wanted.value
  const choices = (rooms.value ?? []).map((room) => [room.id, roomTitle(room)] as const)
  return (
    <div class="filters">
      <Select
        label={t.room}
        options={[['', t.allRooms], ...choices]}
        initial={roomId}
        onChange={(id) => want({ roomId: id || undefined })}
      />
      <Field
        label={t.since}
        type="date"
        defaultValue={since}
        onChange={(event) => want({ since: event.currentTarget.value })}
      />
      <Field
        label={t.until}
        type="date"
        defaultValue={until}
        onChange={(event) => want({ until: event.currentTarget.value })}
      />
      <div class="row">
        <Button
          small
          icon={sender ? 'close' : 'person'}
          pressed={!!sender}
          onClick={sender ? () => want({ sender: undefined }) : chooseSender}
        >
          {sender?.name ?? t.sender}
        </Button>
        <Button small icon="link" pressed={hasLink} onClick={() => want({ hasLink: !hasLink })}>
          {t.hasLink}
        </Button>
        <Button small icon="file" pressed={hasFile} onClick={() => want({ hasFile: !hasFile })}>
          {t.hasFile}
        </Button>
      </div>
    </div>
  )
}
