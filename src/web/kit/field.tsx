import type { ComponentChildren, InputHTMLAttributes, TextareaHTMLAttributes, VNode } from 'preact'
import { useId } from 'preact/hooks'

interface Labelled {
  label: string
  hint?: string
}

interface Described {
  id: string
  'aria-describedby'?: string
}

function Frame({ label, hint, children }: Labelled & { children(control: Described): ComponentChildren }): VNode {
  const id = useId()
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, 'aria-describedby': hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  )
}

export function Field({ label, hint, ...input }: Labelled & InputHTMLAttributes<HTMLInputElement>): VNode {
  return (
    <Frame label={label} hint={hint}>
      {(control) => <input autocomplete="off" {...input} {...control} />}
    </Frame>
  )
}

export function TextArea({ label, hint, ...area }: Labelled & TextareaHTMLAttributes<HTMLTextAreaElement>): VNode {
  return (
    <Frame label={label} hint={hint}>
      {(control) => <textarea rows={3} {...area} {...control} />}
    </Frame>
  )
}

interface SelectProps<T extends string> extends Labelled {
  name?: string
  options: readonly (readonly [value: T, label: string])[]
  /** The option chosen at first. */
  initial?: T
  required?: boolean
  onChange?(value: T): void
}

export function Select<T extends string>({ label, hint, options, initial, onChange, ...rest }: SelectProps<T>): VNode {
  return (
    <Frame label={label} hint={hint}>
      {(control) => (
        <select {...rest} {...control} onChange={(event) => onChange?.(event.currentTarget.value as T)}>
          {options.map(([value, text]) => (
            <option key={value} value={value} selected={value === initial}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Frame>
  )
}

type CheckboxProps = Labelled &
  Pick<InputHTMLAttributes<HTMLInputElement>, 'name' | 'value' | 'checked' | 'defaultChecked' | 'disabled' | 'onChange'>

export function Checkbox({ label, hint, ...input }: CheckboxProps): VNode {
  return (
    <label class="checkbox">
      <input {...input} type="checkbox" />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  )
}
