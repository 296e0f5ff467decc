import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import { databaseFileName } from '../platform/database/sqlite.js'
import { OperatorError } from '../platform/errors.js'
import { codeOf } from '../platform/log.js'

export const uploadsDirName = 'uploads'

/** The SQLite file of `dataDir`. Opening a mistyped folder would make an empty one, so it has to be there. */
export function existingDatabase(dataDir: string): string {
  const file = join(dataDir, databaseFileName)
  if (existsSync(file)) return file
  throw new OperatorError(`LINKROOM_DATA_DIR: there is no database in ${dataDir}, or this user may not read it.`)
}

/** The uploaded files in `dataDir`, as paths under its uploads folder, with forward slashes. */
export async function listUploads(dataDir: string): Promise<string[]> {
  const root = join(dataDir, uploadsDirName)
  const found: string[] = []
  const folders = existsSync(root) ? [root] : []
  for (const folder of folders) {
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name)
      if (entry.isDirectory()) folders.push(path)
      else found.push(relative(root, path).replaceAll(sep, '/'))
    }
  }
  return found
}

/** A failure of a disk or a database, as one line that opens with `what`. Any other error is a bug, and stays whole. */
export function explained(what: string, error: unknown): unknown {
  if (!(error instanceof OperatorError) && !codeOf(error)) return error
  return new OperatorError(`${what}: ${(error as Error).message.replace(/\.$/, '')}.`)
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`
