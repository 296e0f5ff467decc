import pRetry from 'p-retry'
import type { Context } from '../context.js'
import type { Target } from '../destination.js'
import { attempt } from './attempt.js'
import { settle } from './settle.js'

const quickTries = 3

class TryAgain extends Error {}

/** Sends a parcel, with quick tries after 1, 2 and 4 s. Longer waits are stored on the destination. */
export async function deliver(context: Context, target: Target, parcelId: string): Promise<void> {
  const { stopping } = context.lifecycle
  try {
    await pRetry(
      async (number) => {
        const made = await attempt(context, target.id, parcelId)
        // A call that the stop cut short says nothing about the platform.
        if (!made || (stopping.aborted && made.outcome.kind === 'retry')) return
        const { kind } = made.outcome
        const triesAgain = number <= quickTries && (kind === 'unknown' || (kind === 'retry' && target.strikes === 0))
        await settle(context, target, parcelId, made, triesAgain)
        if (triesAgain) throw new TryAgain()
      },
      {
        retries: quickTries,
        minTimeout: 1_000,
        signal: stopping,
        shouldRetry: ({ error }) => error instanceof TryAgain,
      },
    )
  } catch (error) {
    if (error !== stopping.reason) throw error
  }
}
