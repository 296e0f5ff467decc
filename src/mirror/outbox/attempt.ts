import pLimit from 'p-limit'
import { inserter, param, statement, type Transaction } from '../../platform/database/index.js'
import type { Context } from '../context.js'
import { findTarget, type Target } from '../destination.js'
import type { Call, Outcome } from '../platforms/adapter.js'
import { parcels, sentCards } from '../tables.js'
import type { Json } from '../template/values.js'
import { pacedCall, unreadable } from './call.js'
import { type Contents, drawnFor } from './compose.js'
import { holdsLease } from './lease.js'
import { findParcel, thisParcel } from './queue.js'

export interface Attempt {
  outcome: Outcome
  /** Whether any recipient has the parcel. */
  reached: boolean
}

const insertCard = inserter(sentCards)
const storeDone = statement((orm) =>
  orm
    .update(parcels)
    .set({ done: param('done'), skipped: param('skipped') })
    .where(thisParcel),
)

/** Of the outcomes of a parcel's calls, the first kind in this list speaks for all. */
const gravity: Outcome['kind'][] = ['config', 'throttled', 'retry', 'unknown', 'card', 'message', 'recipient', 'sent']

/** After such an outcome, the calls to further recipients would fare no better. */
const halts = ({ kind }: Outcome): boolean => kind === 'config' || kind === 'throttled' || kind === 'retry'

export function gravest(outcomes: Outcome[]): Outcome {
  const kind = gravity.find((each) => outcomes.some((outcome) => outcome.kind === each)) ?? 'sent'
  const told =
    kind === 'sent' || kind === 'recipient' ? outcomes : outcomes.filter((each) => each.kind === kind).slice(0, 1)
  const error = [...new Set(told.flatMap((each) => each.error ?? []))].slice(0, 20).join('; ') || undefined
  return { ...outcomes.find((each) => each.kind === kind), kind, error } as Outcome
}

const credentialsOf = ({ url, secret, appId }: Target): string => JSON.stringify([url, secret, appId])

/**
 * Makes the calls that a parcel still needs. Undefined if it was called off: by a deletion, a change to the
 * destination, the loss of the lease or the server's stop.
 */
export async function attempt(context: Context, destinationId: string, parcelId: string): Promise<Attempt | undefined> {
  const { db, keys } = context
  const target = await findTarget(keys, db, destinationId)
  const parcel = await findParcel.first(db, { parcelId })
  if (!target || !parcel?.contents) return undefined
  const contents = JSON.parse(parcel.contents) as Contents
  const done = new Set<string>(JSON.parse(parcel.done))
  const skipped = new Set(parcel.skipped ? [parcel.skipped] : [])
  if (!target.url) return { outcome: unreadable, reached: false }

  async function proceeds(tx: Transaction): Promise<boolean> {
    const now = await findTarget(keys, tx, destinationId)
    if (!now || now.pausedBy || !holdsLease(context, now)) return false
    if (credentialsOf(now) !== credentialsOf(target as Target) || drawnFor(now) !== contents.drawnFor) return false
    return (await findParcel.first(tx, { parcelId }))?.contents === parcel?.contents
  }

  const send = (call: Call, content: Json): Promise<Outcome | undefined> =>
    pacedCall(context, target, call, content, {
      proceeds,
      async record(tx, outcome) {
        if (outcome.kind !== 'sent') return
        for (const name of call.covers) done.add(name)
        if (outcome.error) skipped.add(outcome.error)
        await storeDone(tx, { parcelId, done: JSON.stringify([...done]), skipped: [...skipped].join('; ') || null })
        if (!outcome.cardId || !contents.shows) return
        await insertCard(tx, { messageId: contents.shows, destinationId, cardId: outcome.cardId, sentAt: tx.now })
      },
    })

  const calls = context.adapters[target.kind].calls(target, { ...contents, key: parcelId, done })
  const outcomes: Outcome[] = []
  let halted = false
  await pLimit(target.concurrency).map(calls, async (call) => {
    if (halted) return
    let outcome = await send(call, contents.content)
    if (outcome?.kind === 'card' && contents.bare) outcome = await send(call, contents.bare)
    if (outcome) outcomes.push(outcome)
    halted ||= !outcome || halts(outcome)
  })
  const outcome = gravest([{ kind: 'sent', error: parcel.skipped ?? undefined }, ...outcomes])
  const calledOff = outcomes.length < calls.length && !halts(outcome)
  return calledOff ? undefined : { outcome, reached: done.size > 0 }
}
