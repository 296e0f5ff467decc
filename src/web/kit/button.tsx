import type { ComponentChildren, VNode } from 'preact'
import { useState } from 'preact/hooks'
import { classes } from './classes.js'
import { Icon, type IconName } from './icon.js'
import { attempt } from './toast.js'

interface ButtonProps {
  /** While a promise from this is pending the button is busy. If it is rejected, a toast says why. */
  onClick?(button: HTMLElement): unknown
  kind?: 'primary' | 'danger' | 'quiet'
  small?: boolean
  icon?: IconName
  /** Names a button that shows only its icon. */
  label?: string
  submit?: boolean
  disabled?: boolean
  pressed?: boolean
  children?: ComponentChildren
}

export function Button({ onClick, kind, small, icon, label, submit, disabled, pressed, children }: ButtonProps): VNode {
  const [busy, setBusy] = useState(false)
  async function press(button: HTMLElement): Promise<void> {
    if (busy) return
    const result = onClick?.(button)
    if (!(result instanceof Promise)) return
    setBusy(true)
    await attempt(() => result)
    setBusy(false)
  }
  return (
    <button
      type={submit ? 'submit' : 'button'}
      class={classes('button', kind ?? (!children && 'quiet'), small && 'small', !children && 'square')}
      disabled={disabled}
      aria-busy={busy}
      aria-label={label}
      aria-pressed={pressed}
      title={label}
      onClick={(event) => press(event.currentTarget)}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  )
}
