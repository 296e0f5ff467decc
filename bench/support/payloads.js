import { randomUUID } from 'node:crypto'

/** Ends every message's text and occurs nowhere else on the wire, so that a client counts deliveries without parsing. */
export const marker = '~'

let state = 1
function random() {
  state = (state * 48_271) % 2_147_483_647
  return state / 2_147_483_647
}

// Word frequencies fall off as in real text, so that the search index has common and rare terms to store.
const vocabulary = Array.from({ length: 20_000 }, (_, rank) =>
  Array.from({ length: 2 + Math.floor(Math.log2(rank + 2) / 3 + random() * 4) }, () =>
    String.fromCharCode(97 + random() * 26),
  ).join(''),
)
const word = () => vocabulary[Math.floor(vocabulary.length ** random()) - 1]

const texts = Array.from({ length: 4096 }, () => {
  let text = word()
  while (text.length < 199) text += (random() < 0.1 ? '. ' : ' ') + word()
  return text.slice(0, 199) + marker
})

let count = 0

/** 200 bytes. */
export const nextText = () => texts[count++ % texts.length]

export const clientIds = {
  ordered: () =>
    `${Date.now().toString(36)}-${(count % 36 ** 4).toString(36).padStart(4, '0')}-${count.toString(36)}x7k2m9q4`,
  random: () => randomUUID(),
}
