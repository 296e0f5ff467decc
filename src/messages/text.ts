import { AppError } from '../platform/errors.js'
import { limits } from '../protocol/limits.js'

const visible = /[^\s\u200b-\u200f\u2060]/

/** `mayBeBlank` is for a message that has something else to show. */
export function checkText(text: string, mayBeBlank: boolean): void {
  if (text.length > limits.textLength) {
    throw new AppError('too_large', `text has ${text.length} UTF-16 units, over the limit of ${limits.textLength}.`)
  }
  if (!mayBeBlank && !visible.test(text)) throw new AppError('invalid', 'text must not be blank.')
}
