import { OperatorError } from './errors.js'

const switches = new Map([
  ...['on', 'true', 'yes', '1'].map((word) => [word, true] as const),
  ...['off', 'false', 'no', '0'].map((word) => [word, false] as const),
])

/** Reads settings. A blank value counts as unset; a bad one throws one line that names the setting. */
export class Env {
  private readonly read = new Set<string>()

  constructor(private readonly values: Record<string, string | undefined>) {}

  /** The value as given, less surrounding blanks. */
  text(name: string): string | undefined {
    this.read.add(name)
    return this.values[name]?.trim() || undefined
  }

  /** `parse` returns undefined, or throws, for a value that is not what `expected` describes. */
  parsed<T>(name: string, expected: string, parse: (value: string) => T | undefined): T | undefined {
    const value = this.text(name)
    return value === undefined ? undefined : this.check(name, expected, value, parse)
  }

  secret(name: string, minLength: number): string | undefined {
    const value = this.text(name)
    if (value !== undefined && value.length < minLength) {
      throw new OperatorError(`${name} must be at least ${minLength} characters long.`)
    }
    return value
  }

  integer(name: string, min: number, max: number): number | undefined {
    return this.parsed(name, `a whole number from ${min} to ${max}`, (value) => {
      const digits = value.normalize('NFKC')
      return /^\d+$/.test(digits) && Number(digits) >= min && Number(digits) <= max ? Number(digits) : undefined
    })
  }

  flag(name: string): boolean | undefined {
    return this.parsed(name, 'on or off', (value) => switches.get(fold(value)))
  }

  choice<const T extends string>(name: string, choices: readonly T[]): T | undefined {
    return this.parsed(name, `one of ${choices.join(', ')}`, (value) => choices.find((each) => each === fold(value)))
  }

  url(name: string): URL | undefined {
    return this.parsed(name, 'an http or https URL', (value) => {
      const url = new URL(value.normalize('NFKC'))
      return url.protocol === 'http:' || url.protocol === 'https:' ? url : undefined
    })
  }

  /** Entries are separated by commas or blanks, and reach `parse` in lower case. */
  list<T>(name: string, expected: string, parse: (entry: string) => T | undefined): T[] | undefined {
    const value = this.text(name)
    if (value === undefined) return undefined
    return fold(value)
      .split(/[\s,;、]+/)
      .filter(Boolean)
      .map((entry) => this.check(name, `a list of ${expected}`, entry, parse))
  }

  /** `LINKROOM_` names that nothing has read: probably misspelt. `LINKROOM_URL` is what clients call the server by. */
  unknownNames(): string[] {
    return Object.keys(this.values).filter((name) => /^linkroom_(?!url$)/i.test(name) && !this.read.has(name))
  }

  private check<T>(name: string, expected: string, value: string, parse: (value: string) => T | undefined): T {
    try {
      const result = parse(value)
      if (result !== undefined) return result
    } catch {
      // The same refusal, below, serves a parser that throws.
    }
    // A URL can hold a password.
    throw new OperatorError(`${name} must be ${expected}, not ${JSON.stringify(value.replace(/:[^:/]*@/, ':…@'))}.`)
  }
}

function fold(value: string): string {
  return value.normalize('NFKC').toLowerCase()
}
