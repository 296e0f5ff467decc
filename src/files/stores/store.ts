import type { Readable } from 'node:stream'

/** Offsets of a first and a last byte. */
export interface ByteRange {
  start: number
  end: number
}

/** Where the bytes of files are kept. A key is a plain file name, and what it holds never changes. */
export interface Store {
  /** Copies the local file at `path`, and resolves once the copy would outlast a power cut. */
  put(key: string, path: string): Promise<void>
  /** Undefined where the key holds nothing. */
  get(key: string, range?: ByteRange): Promise<Readable | undefined>
  /** Removing a key that holds nothing succeeds. */
  remove(key: string): Promise<void>
  close(): Promise<unknown>
}
