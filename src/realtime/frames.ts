import type { ServerItem } from '../protocol/socket.js'

/** In UTF-16 units, so that a frame stays under 1 MiB of UTF-8. */
const frameLength = 256 * 1024
const frameItems = 256

/** Items as JSON arrays in UTF-8, encoded once for however many sockets get them. */
export function toFrames(items: readonly ServerItem[]): Buffer[] {
  const frames: Buffer[] = []
  for (let at = 0, count = frameItems; at < items.length; ) {
    const some = items.slice(at, at + count)
    const text = JSON.stringify(some)
    if (text.length > frameLength && some.length > 1) {
      // At least halved, or one item just over the limit would be serialised once for each item after it.
      count = Math.floor(some.length * Math.min(frameLength / text.length, 0.5)) || 1
    } else {
      frames.push(Buffer.from(text))
      at += some.length
    }
  }
  return frames
}

export function byteLength(frames: readonly Buffer[]): number {
  let sum = 0
  for (const frame of frames) sum += frame.length
  return sum
}
