import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { parse } from 'dotenv'
import { decodeBuffer } from 'encoding-sniffer'
import { OperatorError } from '../platform/errors.js'
import { codeOf } from '../platform/log.js'

export type Environment = Record<string, string | undefined>

/** The process's environment, over what `./.env` sets. */
export function readEnvironment(): Environment {
  try {
    // Node 20's own parser loses the setting after a line of spaces.
    return { ...parse(decodeBuffer(readFileSync('.env'), { defaultEncoding: 'utf-8' })), ...process.env }
  } catch (error) {
    // A folder of that name is another tool's, such as a Python environment.
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'EISDIR') return process.env
    throw new OperatorError(`Cannot read ${resolve('.env')} (${codeOf(error)}).`)
  }
}
