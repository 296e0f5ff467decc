import type { Window } from '../platforms/adapter.js'
import { callsIn, type Usage } from './pace.js'

/** The least time between two cards. A burst shows itself in it, before it has used up the minute. */
export const cardGapMs = 200
const digestGapMs = 1_000
/** With more than this waiting, single cards would fall too far behind. */
const maxSingles = 25
const maxAlone = 100

export interface Choice {
  /** How many of the waiting events to offer to the next card. */
  count: number
  /** How long after the last card a digest that is not full may go. */
  gapMs: number
}

/**
 * Decides between a card and a digest. `alone` has an entry for each waiting event, true for those that would rather
 * not be merged. Half of the minute's calls are kept for digests; events that want to go alone may use half of those.
 */
export function choose(alone: boolean[], usage: Usage, minute: Window, now: number): Choice {
  const calls = callsIn(usage, minute, now)
  const spare = minute.calls / 2 - calls.length
  const keepsAlone = calls.length < minute.calls * 0.75 && alone.filter(Boolean).length <= maxAlone
  const firstAlone = keepsAlone ? alone.indexOf(true) : -1
  if (firstAlone === 0 || alone.length <= Math.min(spare, maxSingles)) return { count: 1, gapMs: 0 }
  if (firstAlone > 0) return { count: firstAlone, gapMs: 0 }
  // The first digests follow quickly. Later ones spread the calls in hand over the time until more come free.
  const spread = ((calls[0] ?? now) + minute.ms - now) / Math.max(1, minute.calls - calls.length)
  return { count: alone.length, gapMs: Math.max(digestGapMs, Math.min(digestGapMs * 2 ** -spare, spread)) }
}
