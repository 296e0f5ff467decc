const everyMs = 2_000

/** Prints a line every few seconds, and one at the end. Whole lines read as well in a log as on a terminal. */
export class Progress {
  private done = 0
  private printedAt = Date.now()

  constructor(
    private readonly what: string,
    private readonly total: number,
  ) {}

  advance(count: number): void {
    this.done += count
    if (this.done < this.total && Date.now() - this.printedAt >= everyMs) this.print()
  }

  print(): void {
    this.printedAt = Date.now()
    console.log(`${this.what.padEnd(28)}${this.done.toLocaleString('en')} of ${this.total.toLocaleString('en')}`)
  }
}
