interface Flushable {
  flush(): void
}

/** How long writes may hold a turn of the event loop: once for new ones, and once for those left over. */
const turnMs = 4

let fresh: Flushable[] = []
let leftOver: Flushable[] = []
let freshMs = 0

/** Flushes once the running code has ended. A large room's sockets are spread over turns, and others pass between. */
export function flushSoon(socket: Flushable): void {
  if (fresh.push(socket) === 1) process.nextTick(flushFresh)
}

function flushFresh(): void {
  const sockets = fresh
  fresh = []
  const start = performance.now()
  let next = flushUntil(sockets, start + turnMs - freshMs)
  freshMs += performance.now() - start
  if (next < sockets.length && leftOver.length === 0) setImmediate(flushLeftOver)
  while (next < sockets.length) leftOver.push(sockets[next++] as Flushable)
}

function flushLeftOver(): void {
  freshMs = 0
  leftOver = leftOver.slice(flushUntil(leftOver, performance.now() + turnMs))
  if (leftOver.length > 0) setImmediate(flushLeftOver)
}

/** Returns how many it got to. */
function flushUntil(sockets: Flushable[], deadline: number): number {
  let done = 0
  while (done < sockets.length && performance.now() < deadline) sockets[done++]?.flush()
  return done
}
