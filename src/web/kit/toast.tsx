import { signal } from '@preact/signals'
import type { VNode } from 'preact'
import { describeError } from '../wording/errors.js'
import { Icon } from './icon.js'

const shownMs = { success: 2_500, danger: 7_000 }
const latest = signal<{ text: string; tone: keyof typeof shownMs }>()
let timer: ReturnType<typeof setTimeout> | undefined

export function toast(text: string, tone: keyof typeof shownMs = 'success'): void {
  latest.value = { text, tone }
  clearTimeout(timer)
  timer = setTimeout(() => {
    latest.value = undefined
  }, shownMs[tone])
}

export function toastError(error: unknown): void {
  toast(describeError(error), 'danger')
}

/** Does what the reader asked for, and tells them if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action()
  } catch (error) {
    toastError(error)
  }
}

export function Toasts(): VNode {
  const shown = latest.value
  return (
    <div class="toasts" role="status">
      {shown && (
        <div class={`toast ${shown.tone}`}>
          <Icon name={shown.tone === 'danger' ? 'alert' : 'check'} />
          {shown.text}
        </div>
      )}
    </div>
  )
}
