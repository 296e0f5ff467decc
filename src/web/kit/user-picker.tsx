import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { UserRef } from '../../client/index.js'
import { api } from '../session.js'
import { common } from '../wording/common.js'
import { Avatar } from './avatar.js'
import { Badge } from './badge.js'
import { Button } from './button.js'
import { Empty } from './load.js'
import { Paged, usePages, useSettled } from './pages.js'
import { SearchBox } from './search-box.js'
import { attempt } from './toast.js'

/** A name, marked where it is a bot's. */
export function UserName({ user }: { user: UserRef }): VNode {
  return (
    <>
      <bdi class="user-name clip">{user.name}</bdi>
      {user.kind === 'bot' && <Badge>{common.bot}</Badge>}
    </>
  )
}

/** Searches people and bots, leaving out the ids in `except`. */
export function UserList({ except, onPick }: { except: string[]; onPick(user: UserRef): unknown }): VNode {
  const [typed, setTyped] = useState('')
  const q = useSettled(typed.trim()) || undefined
  const found = usePages(
    async (after) => {
      const { users, next } = await api.request('GET /api/users', { query: { q, after, limit: 30 } })
      return [users, next]
    },
    [q],
  )
  function list(users: UserRef[]): VNode | VNode[] {
    const offered = users.filter(({ id }) => !except.includes(id))
    if (offered.length === 0) return <Empty text={common.nobodyFound} />
    return offered.map((user) => (
      <button key={user.id} type="button" class="item" onClick={() => attempt(() => onPick(user))}>
        <Avatar user={user} small />
        <UserName user={user} />
      </button>
    ))
  }
  return (
    <div class="user-list">
      <SearchBox label={common.findPeople} value={typed} onChange={setTyped} />
      <div class="list">
        <Paged from={found}>{list}</Paged>
      </div>
    </div>
  )
}

interface UserPickerProps {
  /** The form gets the chosen ids as `values.all(name)`. */
  name: string
  label: string
  initial?: UserRef[]
  except?: string[]
}

export function UserPicker({ name, label, initial = [], except = [] }: UserPickerProps): VNode {
  const [chosen, setChosen] = useState(initial)
  return (
    <fieldset>
      <legend>{label}</legend>
      {chosen.length > 0 && (
        <div class="row">
          {chosen.map((user) => (
            <Button
              key={user.id}
              small
              icon="close"
              label={`${common.remove} ${user.name}`}
              onClick={() => setChosen(chosen.filter((each) => each !== user))}
            >
              {user.name}
            </Button>
          ))}
        </div>
      )}
      {chosen.map(({ id }) => (
        <input key={id} type="hidden" name={name} value={id} />
      ))}
      <UserList except={[...except, ...chosen.map(({ id }) => id)]} onPick={(user) => setChosen([...chosen, user])} />
    </fieldset>
  )
}
