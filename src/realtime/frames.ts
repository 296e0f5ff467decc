import * as ws from 'ws'
import type { ServerItem } from '../protocol/socket.js'

/** In UTF-16 units, so that a frame stays under 1 MiB of UTF-8. */
const frameLength = 256 * 1024

// ws exports this, and its type declarations do not.
const { Sender } = ws as unknown as { Sender: { frame(data: string, options: object): Buffer[] } }
const asText = { fin: true, opcode: 1, mask: false, readOnly: false, rsv1: false }

/** Items as JSON arrays in whole WebSocket frames, made once for however many sockets get them. */
export function toFrames(items: readonly ServerItem[]): Buffer[] {
  const frames: Buffer[] = []
  let text = ''
  for (const item of items) {
    const json = JSON.stringify(item)
    if (text && text.length + json.length > frameLength) {
      frames.push(toFrame(text))
      text = ''
    }
    text += (text ? ',' : '[') + json
  }
  if (text) frames.push(toFrame(text))
  return frames
}

function toFrame(unclosed: string): Buffer {
  return Buffer.concat(Sender.frame(`${unclosed}]`, asText))
}

export function byteLength(frames: readonly Buffer[]): number {
  let sum = 0
  for (const frame of frames) sum += frame.length
  return sum
}
