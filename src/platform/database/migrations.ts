import { readMigrationFiles } from 'drizzle-orm/migrator'
import { OperatorError } from '../errors.js'
import { packagePath } from '../paths.js'
import type { Dialect } from './driver.js'

export function migrationsOf(dialect: Dialect['name']): { migrationsFolder: string } {
  return { migrationsFolder: packagePath('migrations', dialect) }
}

/** `newestApplied` is the time stamp of the last migration that the database has had. */
export function refuseNewerDatabase(dialect: Dialect['name'], newestApplied: number): void {
  if (readMigrationFiles(migrationsOf(dialect)).every(({ folderMillis }) => folderMillis < newestApplied)) {
    throw new OperatorError('The database was made by a newer release of linkroom. Upgrade linkroom to open it.')
  }
}
