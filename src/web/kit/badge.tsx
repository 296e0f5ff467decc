import type { ComponentChildren, VNode } from 'preact'
import { classes } from './classes.js'

export type Tone = 'success' | 'warning' | 'danger' | 'accent'

export function Badge({ tone, children }: { tone?: Tone; children: ComponentChildren }): VNode {
  return <span class={classes('badge', tone)}>{children}</span>
}
