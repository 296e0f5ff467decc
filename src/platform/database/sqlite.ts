import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type Sqlite from 'better-sqlite3'
import { sql } from 'drizzle-orm'
import { databaseFileName } from '../data-folder.js'
import { OperatorError } from '../errors.js'
import { codeOf } from '../log.js'
import { anyTable, QueryCache } from './cache.js'
import { Checkpoints } from './checkpoints.js'
import type { Dialect, Driver, Value } from './driver.js'
import { connect, Readers } from './sqlite-connections.js'
import { claimDataDir, openWriter } from './sqlite-open.js'
import { ThreadConnection } from './thread-connection.js'
import { WalFile } from './wal-file.js'

const lockWaitMs = 3_000

const dialect: Dialect = {
  name: 'sqlite',
  among: (column, name) => sql`${column} in (select value from json_each(${sql.placeholder(name)}))`,
}

const outages: Record<string, string> = {
  BUSY: 'another process has locked it',
  FULL: 'the disk is full',
  IOERR: 'the disk is full or failing',
  READONLY: 'its file is read-only',
  CANTOPEN: 'its file cannot be opened',
}

function outage(error: unknown): string | undefined {
  const code = codeOf(error) ?? codeOf((error as Error | undefined)?.cause)
  return code?.startsWith('SQLITE_') ? outages[code.split('_')[1] ?? ''] : undefined
}

export interface SqliteDriver extends Driver {
  readOnThread(text: string, values: Value[]): Promise<unknown[]>
}

export function openSqlite(dataDir: string, asServer: boolean): SqliteDriver {
  const file = join(dataDir, databaseFileName)
  let claim: Sqlite.Database | undefined
  let writer: Sqlite.Database
  try {
    claim = asServer ? claimDataDir(dataDir) : undefined
    writer = openWriter(file)
  } catch (error) {
    claim?.close()
    if (!codeOf(error)) throw error
    throw new OperatorError(`LINKROOM_DATA_DIR: cannot open ${file}: ${outage(error) ?? (error as Error).message}.`)
  }
  const writerCache = new QueryCache()
  /** The tables that the open transaction has written, and those of a commit that is not yet on disk. */
  let changed = new Set<string>()
  let unsynced: Set<string> | undefined
  let syncing: Promise<unknown> | undefined
  let truncating: ((done: boolean) => void) | undefined
  const begin = writer.prepare('BEGIN IMMEDIATE')
  const commit = writer.prepare('COMMIT')
  const readers = new Readers(file)
  const wal = new WalFile(`${file}-wal`)
  // A read on a second thread could keep the WAL from ever starting again.
  const thread = new ThreadConnection(file)
  const checkpoints = new Checkpoints(writer, thread)

  const finishing = (): boolean => checkpoints.ready || truncating !== undefined

  function reveal(): void {
    if (unsynced) readers.advance(unsynced)
    unsynced = undefined
  }

  // SQLite's own wait for a lock would block the event loop.
  async function lock(): Promise<void> {
    for (let waited = 0; ; waited += 20) {
      try {
        begin.run()
        return
      } catch (error) {
        if (!codeOf(error)?.startsWith('SQLITE_BUSY') || waited >= lockWaitMs) throw error
        await sleep(20)
      }
    }
  }

  return {
    dialect,
    reader: () => readers.connection,
    writer: {
      ...connect(writer, (table) => {
        changed.add(table)
        writerCache.invalidate(table)
      }),
      cache: writerCache,
    },
    writerIdle: () => !unsynced && !writer.inTransaction,
    snapshot: (read) => readers.snapshot(read),
    readOnThread: (text, values) => thread.read(text, values),
    async begin() {
      if (finishing()) await syncing?.catch(() => {})
      if (finishing()) {
        const report = truncating
        truncating = undefined
        const done = await checkpoints.finish(report !== undefined)
        report?.(done)
      }
      await lock()
      if (unsynced && !syncing) await wal.rewrite().then(reveal)
    },
    commit() {
      if (changed.size === 0) return void commit.run()
      readers.hold()
      try {
        commit.run()
      } catch (error) {
        readers.advance([])
        throw error
      }
      unsynced = changed
      changed = new Set()
    },
    async sync() {
      if (!unsynced) return
      syncing = wal.sync()
      try {
        checkpoints.afterCommit()
        await syncing
        reveal()
      } finally {
        syncing = undefined
      }
    },
    emptyLog: (flush) =>
      thread.betweenReads(async () => {
        await checkpoints.start()
        const done = new Promise<boolean>((resolve) => {
          truncating = resolve
        })
        // A write may join a transaction that has already begun.
        while (truncating) await flush()
        return done
      }),
    rollback() {
      changed.clear()
      writerCache.invalidate(anyTable)
      if (writer.inTransaction) writer.exec('ROLLBACK')
    },
    shouldRerun: () => false,
    outage,
    async close() {
      await thread.betweenReads(() => thread.close())
      wal.close()
      readers.close()
      writer.close()
      claim?.close()
    },
  }
}
