import { AppError } from '../../platform/errors.js'
import { newId } from '../../platform/ids.js'
import { isoTime } from '../../platform/time.js'
import { test } from '../cards/reports.js'
import type { Context } from '../context.js'
import { requireTarget } from '../destination.js'
import { gravest } from '../outbox/attempt.js'
import { pacedCall, unreadable } from '../outbox/call.js'
import { audienceOf } from '../outbox/compose.js'
import type { Outcome } from '../platforms/adapter.js'

const maxWaitMs = 2_000

/** A test card skips the queue and any pause, but not the pace. */
export function handleTestCard(context: Context): void {
  const { api, db, keys, adapters, deck } = context
  api.handle('POST /api/destinations/:destinationId/test', async ({ params }) => {
    const target = await requireTarget(keys, db, params.destinationId)
    if (!target.url) return { ok: false, error: unreadable.error ?? null }
    const adapter = adapters[target.kind]
    const content = adapter.cards
      ? deck.fitted(test, { values: { destination: target.name }, color: 'green' }, audienceOf(context, target))
      : { type: 'destination.test', timestamp: isoTime(Date.now()), data: { destinationId: target.id } }
    const outcomes: Outcome[] = []
    for (const call of adapter.calls(target, { key: newId(), done: new Set() })) {
      const outcome = await pacedCall(context, target, call, content, {
        proceeds: async (_tx, waitedMs) => waitedMs < maxWaitMs,
      })
      if (!outcome) throw new AppError('rate_limited', "The robot's calls are used up for now.", 60)
      outcomes.push(outcome)
      if (outcome.kind !== 'sent' && outcome.kind !== 'recipient') break
    }
    const { kind, error = null } = gravest(outcomes)
    return { ok: kind === 'sent', error }
  })
}
