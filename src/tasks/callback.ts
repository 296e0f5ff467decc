import { asc, eq, sql } from 'drizzle-orm'
import { storedBytes } from '../messages/index.js'
import { messages } from '../messages/tables.js'
import { splitBySize } from '../platform/batches.js'
import { among, type Reader, selector, type Transaction } from '../platform/database/index.js'
import { AppError } from '../platform/errors.js'
import { newId } from '../platform/ids.js'
import { nextTurn } from '../platform/turns.js'
import { type Channel, type StatusSync, taskLimits } from '../protocol/tasks.js'
import { applyBatch, applyStored, type Batch, hasBatches, resumeCallbacks, storeBatches } from './callback-batches.js'
import { type Change, fieldOverflow } from './change.js'
import { checkChannels } from './channel-check.js'
import type { Context } from './context.js'
import { type Filter, filteredQuery } from './filter.js'
import { checkFields, readOpinion, readStatus } from './input.js'
import { type Counts, earlierAnswer, pruneReceipts, saveReceipt } from './receipts.js'
import { taskBytes } from './rows.js'
import { tasks } from './tables.js'

/** Characters that one callback may add to its tasks, in all. */
const maxCharacters = 50_000_000
/** What a task costs beside its text, as so many bytes of a batch. */
const bytesPerTask = 600

const findMatches = filteredQuery((orm, where) =>
  orm
    .select({ messageId: tasks.messageId, roomId: tasks.roomId, size: sql<number>`${storedBytes} + ${taskBytes}` })
    .from(tasks)
    .innerJoin(messages, eq(messages.id, tasks.messageId))
    .where(where)
    .orderBy(asc(tasks.id))
    .limit(sql.placeholder('limit')),
)
const fieldsOf = selector({ number: tasks.number, fields: tasks.fields }, tasks, among(tasks.messageId, 'ids'))

interface Request {
  match: Pick<Filter, 'type' | 'numbers' | 'status'>
  change: Change
  version?: number
}

/** The body in one spelling, so that a resend is known for one however it was serialised. */
function readRequest({ match, status, opinion, fields = [], forceNotify = false, version }: StatusSync): Request {
  checkFields(fields, 'fields')
  return {
    match: { type: match.type, numbers: match.numbers?.map(String), status: match.status && readStatus(match.status) },
    change: {
      status: readStatus(status),
      opinion: readOpinion(opinion),
      fields: fields.map(({ label, value, unit }) => ({ label, value, unit })),
      forceNotify,
    },
    version,
  }
}

async function matchInBatches(from: Reader, channel: Channel, { match, change, version }: Request): Promise<Batch[]> {
  const found = await findMatches(from, { ...match, roomIds: channel.roomIds, limit: taskLimits.matched + 1 })
  if (found.length > taskLimits.matched) throw new AppError('too_many_matches', { limit: taskLimits.matched })
  const added = JSON.stringify(change).length
  if (found.length * added > maxCharacters) {
    throw new AppError('matches_too_large', { count: found.length, limit: maxCharacters })
  }
  for (const task of found) task.size += added + bytesPerTask
  return splitBySize(found).map((batch) => ({
    messageIds: batch.map(({ messageId }) => messageId),
    roomIds: [...new Set(batch.map(({ roomId }) => roomId))],
    status: match.status,
    change,
    version,
  }))
}

async function checkFieldCounts(from: Reader, { messageIds, change }: Batch): Promise<void> {
  if (!change.fields?.length) return
  for (const { number, fields } of await fieldsOf(from, { ids: JSON.stringify(messageIds) })) {
    const refusal = fieldOverflow({ number, fields: JSON.parse(fields) }, change)
    if (refusal) throw refusal
  }
}

async function sync(context: Context, channel: Channel, request: Request, key: string | undefined): Promise<Counts> {
  const { db } = context
  const receipt = { channelId: channel.id, key: key ?? newId() }
  let checked = !request.change.fields?.length

  /** Applies a small callback and stores a large one. Otherwise it says what must be done first, outside the write. */
  async function accept(tx: Transaction): Promise<Counts | { check: Batch[] } | 'wait'> {
    if (await hasBatches(tx, channel.id)) return 'wait'
    const earlier = await earlierAnswer(tx, receipt, request)
    if (earlier) return earlier
    const batches = await matchInBatches(tx, channel, request)
    const counts = { matched: batches.reduce((sum, batch) => sum + batch.messageIds.length, 0), changed: 0 }
    if (batches.length > 1) {
      if (!checked) return { check: batches }
      await saveReceipt(tx, receipt, request, counts)
      await storeBatches(tx, receipt, batches)
      return 'wait'
    }
    for (const batch of batches) {
      await checkFieldCounts(tx, batch)
      counts.changed = await applyBatch(context, tx, channel.id, batch)
    }
    if (key) await saveReceipt(tx, receipt, request, counts)
    return counts
  }

  for (;;) {
    const outcome = await db.write(accept, [channel.id, ...channel.roomIds])
    if (outcome === 'wait') await applyStored(context, channel.id)
    else if ('matched' in outcome) return outcome
    else {
      for (const batch of outcome.check) await nextTurn(channel.id).then(() => checkFieldCounts(db, batch))
      checked = true
    }
  }
}

export function handleCallbacks(context: Context): void {
  const { onRequest, channelOf } = checkChannels(context)
  pruneReceipts(context)
  resumeCallbacks(context)
  context.api.handle(
    'POST /open/callback/status-sync',
    ({ request: http, body }) =>
      sync(context, channelOf(http), readRequest(body), http.headers['idempotency-key']?.toString() || undefined),
    { onRequest },
  )
}
