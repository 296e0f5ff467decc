import { existsSync, readFileSync } from 'node:fs'
import { parseEnv } from 'node:util'
import { decodeBuffer } from 'encoding-sniffer'

export type Environment = Record<string, string | undefined>

/** The process's environment, over what `./.env` sets. */
export function readEnvironment(): Environment {
  if (!existsSync('.env')) return process.env
  const file = parseEnv(decodeBuffer(readFileSync('.env'), { defaultEncoding: 'utf-8' }))
  return { ...file, ...process.env }
}
