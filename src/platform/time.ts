let lastSecond = Number.NaN
let upToSecond = ''

/** Stored milliseconds as they travel. `toISOString` is slow and times come in runs, so the last second's text is kept. */
export function isoTime(ms: number): string {
  const second = Math.floor(ms / 1000)
  if (second !== lastSecond) {
    upToSecond = new Date(ms).toISOString().slice(0, -4)
    lastSecond = second
  }
  return `${upToSecond}${String(Math.floor(ms) - second * 1000).padStart(3, '0')}Z`
}
