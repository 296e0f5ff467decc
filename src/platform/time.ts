let lastMs = Number.NaN
let lastText = ''

/** Stored milliseconds as they travel. The messages of one commit share a time, so the last result is kept. */
export function isoTime(ms: number): string {
  if (ms !== lastMs) {
    lastText = new Date(ms).toISOString()
    lastMs = ms
  }
  return lastText
}
