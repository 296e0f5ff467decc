import type { ComponentChildren, VNode } from 'preact'
import { useState } from 'preact/hooks'
import { common } from '../wording/common.js'
import { describeError } from '../wording/errors.js'
import { Button } from './button.js'

/** What was filled in, by the fields' names. */
export interface Values {
  /** Trimmed, and '' where the field is absent. */
  text(name: string): string
  /** Exactly as typed, for passwords. */
  raw(name: string): string
  checked(name: string): boolean
  all(name: string): string[]
}

function valuesOf(form: HTMLFormElement): Values {
  const data = new FormData(form)
  const raw = (name: string): string => String(data.get(name) ?? '')
  return {
    raw,
    text: (name) => raw(name).trim(),
    checked: (name) => data.has(name),
    all: (name) => data.getAll(name).map(String),
  }
}

interface FormProps {
  /** The words on its button. */
  submit: string
  danger?: boolean
  /** What this throws is shown in the form, which keeps what was typed. */
  onSubmit(values: Values, form: HTMLFormElement): unknown
  onCancel?(): void
  children?: ComponentChildren
}

export function Form({ submit, danger, onSubmit, onCancel, children }: FormProps): VNode {
  const [{ busy, fault }, setState] = useState<{ busy?: boolean; fault?: string }>({})
  async function run(form: HTMLFormElement): Promise<void> {
    setState({ busy: true })
    try {
      await onSubmit(valuesOf(form), form)
      setState({})
    } catch (error) {
      setState({ fault: describeError(error) })
    }
  }
  return (
    <form
      class="form"
      aria-busy={busy}
      onSubmit={(event) => {
        event.preventDefault()
        if (!busy) run(event.currentTarget)
      }}
    >
      {children}
      {fault && (
        <p class="note danger" role="alert">
          {fault}
        </p>
      )}
      <div class="form-actions">
        {onCancel && <Button onClick={onCancel}>{common.cancel}</Button>}
        <Button submit kind={danger ? 'danger' : 'primary'}>
          {submit}
        </Button>
      </div>
    </form>
  )
}
