import { join } from 'node:path'

/** A path inside the installed package, wherever the server was started from. */
export function packagePath(...parts: string[]): string {
  return join(import.meta.dirname, '../..', ...parts)
}
