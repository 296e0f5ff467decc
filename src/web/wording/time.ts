import { common } from './common.js'
import { locale } from './language.js'

function formatter(options: Intl.DateTimeFormatOptions): (time: string) => string {
  let format: Intl.DateTimeFormat | undefined
  return (time) => {
    format ??= new Intl.DateTimeFormat(locale, options)
    return format.format(new Date(time))
  }
}

export const clockTime = formatter({ timeStyle: 'short' })
export const dateTime = formatter({ dateStyle: 'medium', timeStyle: 'short' })
const fullDate = formatter({ dateStyle: 'full' })
const monthDay = formatter({ month: 'short', day: 'numeric' })
const shortDate = formatter({ dateStyle: 'short' })

export function sameDay(a: string | Date, b: string | Date): boolean {
  return new Date(a).toDateString() === new Date(b).toDateString()
}

export function dayName(time: string): string {
  const day = new Date()
  if (sameDay(time, day)) return common.today
  day.setDate(day.getDate() - 1)
  return sameDay(time, day) ? common.yesterday : fullDate(time)
}

/** As short as a list can afford: the time today, and the date before that. */
export function briefTime(time: string): string {
  const now = new Date()
  if (sameDay(time, now)) return clockTime(time)
  return new Date(time).getFullYear() === now.getFullYear() ? monthDay(time) : shortDate(time)
}
