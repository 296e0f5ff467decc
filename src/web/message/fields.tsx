import type { VNode } from 'preact'
import { classes } from '../kit/classes.js'

const shortValue = 32

/** The labelled values of a task or of a hook's post. */
export function Fields({ fields }: { fields: { label: string; value: string }[] }): VNode | null {
  if (fields.length === 0) return null
  return (
    <dl class="fields">
      {fields.map(({ label, value }, index) => (
        <div key={index} class={classes(value.length > shortValue && 'long')}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  )
}
