import type { ComponentChildren, VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { common } from '../wording/common.js'
import { Button } from './button.js'
import { Loaded, type Loading, useLoad } from './load.js'

/** Some items, and the cursor of those after them, if there are any. */
type Page<T> = readonly [items: T[], next: string | null | undefined]

export interface Pages<T> extends Loading<T[]> {
  more?(): Promise<void>
}

/** A list that is read a page at a time. `reload`, or a change of `inputs`, starts again from the first page. */
export function usePages<T>(load: (cursor?: string) => Promise<Page<T>>, inputs: unknown[] = []): Pages<T> {
  const first = useLoad(() => load(), inputs)
  const [longer, setLonger] = useState<{ from: unknown; list: Page<T> }>()
  const list = longer && longer.from === first.value ? longer.list : first.value
  if (!list?.[1]) return { ...first, value: list?.[0] }
  const [items, cursor] = list
  async function more(): Promise<void> {
    const [added, next] = await load(cursor)
    setLonger({ from: first.value, list: [[...items, ...added], next] })
  }
  return { ...first, value: items, more }
}

export function Paged<T>({ from, children }: { from: Pages<T>; children(items: T[]): ComponentChildren }): VNode {
  return (
    <>
      <Loaded from={from}>{children}</Loaded>
      {from.more && (
        <Button kind="quiet" onClick={from.more}>
          {common.showMore}
        </Button>
      )}
    </>
  )
}

/** `value`, once it has stopped changing: for asking the server about what is being typed. */
export function useSettled<T>(value: T, ms = 200): T {
  const [settled, setSettled] = useState(value)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms)
    return () => clearTimeout(timer)
  }, [value])
  return settled
}
