/** How long queued work may run in one turn of the event loop. */
const turnMs = 5

/** By user, in the order that they are served. The event loop belongs to the process, so this does too. */
const waiting = new Map<string, (() => void)[]>()
let scheduled = false

/**
 * Await this before a step of CPU work that a user can ask for many times at once. Users' steps run in rotation, each
 * user's in order, and the event loop gets to poll for I/O every few milliseconds.
 */
export function nextTurn(userId: string): Promise<void> {
  return new Promise((resolve) => {
    const queue = waiting.get(userId)
    if (queue) queue.push(resolve)
    else waiting.set(userId, [resolve])
    if (!scheduled) setImmediate(runTurn)
    scheduled = true
  })
}

let busySince: number | undefined

/** Like `nextTurn`, but with no wait while this turn of the event loop is young and the user has nothing waiting. */
export function turnIfBusy(userId: string): Promise<void> | undefined {
  if (busySince === undefined) setImmediate(() => (busySince = undefined))
  busySince ??= performance.now()
  return waiting.has(userId) || performance.now() - busySince > turnMs ? nextTurn(userId) : undefined
}

/** From within a microtask, `nextTick` runs once all other microtasks have. */
const microtasksDone = (): Promise<void> => new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)))

async function runTurn(): Promise<void> {
  busySince = performance.now()
  const end = busySince + turnMs
  for (const [userId, queue] of waiting) {
    queue.shift()?.()
    waiting.delete(userId)
    if (queue.length > 0) waiting.set(userId, queue)
    await microtasksDone()
    if (performance.now() > end) break
  }
  busySince = undefined
  scheduled = waiting.size > 0
  if (scheduled) setImmediate(runTurn)
}
