import { mkdirSync } from 'node:fs'

export async function buildWeb(_from, to) {
  mkdirSync(to, { recursive: true })
}
