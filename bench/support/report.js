export const quick = process.argv.includes('--quick')

/** The value below which `share` of `values` lie. */
export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))]
}

export const median = (values) => percentile(values, 0.5)

/** Three significant digits. */
export const figure = (value) => Number(value.toPrecision(3)).toLocaleString('en')

/** A median, and half of the range as a share of it. */
export function withSpread(values) {
  const middle = median(values)
  return `${figure(middle)} ±${Math.round((50 * (Math.max(...values) - Math.min(...values))) / middle)}%`
}

/** Prints a Markdown table's head, and gives the function that prints a row. */
export function table(...titles) {
  const row = (...cells) => console.log(`| ${cells.join(' | ')} |`)
  console.log()
  row(...titles)
  row(...titles.map(() => '---'))
  return row
}
