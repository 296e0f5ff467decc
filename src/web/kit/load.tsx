import type { ComponentChildren, VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { common } from '../wording/common.js'
import { describeError } from '../wording/errors.js'
import { Button } from './button.js'
import { Icon, type IconName } from './icon.js'

export interface Loading<T> {
  /** The last answer, which stays while the next one loads. */
  value?: T
  error?: unknown
  reload(): void
}

/** Runs `load` now and whenever `inputs` change. An answer that a newer request has overtaken is dropped. */
export function useLoad<T>(load: () => Promise<T>, inputs: unknown[] = []): Loading<T> {
  const [state, setState] = useState<{ value?: T; error?: unknown }>({})
  const [round, setRound] = useState(0)
  useEffect(() => {
    let current = true
    load().then(
      (value) => current && setState({ value }),
      (error) => current && setState({ error }),
    )
    return () => {
      current = false
    }
  }, [round, ...inputs])
  return { ...state, reload: () => setRound((last) => last + 1) }
}

/** A spinner, then the fault with a retry, or what `children` makes of the value. */
export function Loaded<T>({
  from,
  children,
}: {
  from: Loading<T>
  children(value: T): ComponentChildren
}): ComponentChildren {
  if (from.error) return <Fault error={from.error} retry={from.reload} />
  return from.value === undefined ? <Spinner /> : children(from.value)
}

export function Fault({ error, retry }: { error: unknown; retry(): unknown }): VNode {
  return (
    <Empty icon="alert" text={describeError(error)}>
      <Button onClick={retry}>{common.retry}</Button>
    </Empty>
  )
}

export function Spinner(): VNode {
  return <div class="spinner" role="progressbar" aria-label={common.loading} />
}

export function Empty({
  icon,
  text,
  children,
}: {
  icon?: IconName
  text: string
  children?: ComponentChildren
}): VNode {
  return (
    <div class="empty">
      {icon && <Icon name={icon} />}
      <p>{text}</p>
      {children}
    </div>
  )
}
