import { signal } from '@preact/signals'
import { type Draft, type FileInfo, newClientId, type Quote, type UserRef } from '../../client/index.js'
import { client, me, ownKey } from '../session.js'
import { readStored, store, storedKeys } from '../stored.js'
import { describeError } from '../wording/errors.js'

/** A message of the user's that the room's log has not shown yet. */
export interface Outgoing {
  roomId: string
  draft: Draft & { clientId: string }
  sender: UserRef
  createdAt: string
  replyTo?: Quote
  files: FileInfo[]
  /** Set once the server has stored it. */
  seq?: number
  /** Why the server refused it. */
  fault?: string
}

export const outbox = signal<Outgoing[]>([])

const keyOf = ({ draft }: Outgoing): string => ownKey(`outbox.${draft.clientId}`)

/** Until it is on the server's disk it is kept in the browser's, so closing the tab while offline loses nothing. */
function save(entry: Outgoing): void {
  store(keyOf(entry), entry.seq === undefined ? entry : undefined)
  const list = outbox.value
  const at = list.findIndex(({ draft }) => draft.clientId === entry.draft.clientId)
  outbox.value = at < 0 ? [...list, entry] : list.map((each, index) => (index === at ? entry : each))
}

export async function deliver({ fault: _, ...entry }: Outgoing): Promise<void> {
  save(entry)
  try {
    save({ ...entry, seq: (await client.send(entry.roomId, entry.draft)).seq })
  } catch (error) {
    // A session that has ended leaves it to be sent after the next sign-in.
    if (client.state !== 'closed') save({ ...entry, fault: describeError(error) })
  }
}

export function send(roomId: string, draft: Draft, shown: Pick<Outgoing, 'replyTo' | 'files'>): void {
  outbox.value = outbox.value.filter(({ seq }) => seq === undefined)
  const createdAt = new Date().toISOString()
  deliver({ roomId, draft: { ...draft, clientId: newClientId() }, sender: me(), createdAt, ...shown })
}

export function discard(entry: Outgoing): void {
  store(keyOf(entry), undefined)
  outbox.value = outbox.value.filter((each) => each !== entry)
}

/** Takes up what an earlier page left. Each has its `clientId` still, so none is stored twice. */
export function resendStored(): void {
  for (const key of storedKeys(ownKey('outbox.')).sort()) {
    const entry = readStored<Outgoing>(key)
    if (entry) (entry.fault ? save : deliver)(entry)
  }
}
