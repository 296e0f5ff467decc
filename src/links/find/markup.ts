// Each function gives the offset at which a stretch that holds no link ends, or undefined if none starts there.

const markdownLabel = /\[(?:[^[\]\n]|\[[^[\]\n]*\])*\]\((?=\s?<?(?:[a-z]+:|[/#]|[\w-]+\.[a-z]))/iy
const slackLabel = /\|[^<>\n]*>/y
const backticksOrLineEnd = /`+|\n/g

/** The `[label](` of a Markdown link. */
export function labelEnd(text: string, start: number): number | undefined {
  return matchEnd(markdownLabel, text, start)
}

/** The `|label>` after the link in `<url|label>`. */
export function slackLabelEnd(text: string, linkStart: number, linkEnd: number): number | undefined {
  return text[linkStart - 1] === '<' ? matchEnd(slackLabel, text, linkEnd) : undefined
}

/** The inline code or fenced block that `marks` opens. */
export function codeEnd(text: string, start: number, marks: string): number | undefined {
  const inside = start + marks.length
  if (marks === '~~~') {
    const close = text.indexOf('\n~~~', inside)
    return close < 0 ? undefined : close + 4
  }
  if (marks.length >= 3) {
    const fence = marks.slice(0, 4)
    const close = text.indexOf(fence, inside)
    if (close >= 0) return matchEnd(backticksOrLineEnd, text, close)
    // A fence that begins a line and is never closed runs to the end, as in Markdown.
    return start === 0 || text[start - 1] === '\n' ? text.length : undefined
  }
  backticksOrLineEnd.lastIndex = inside
  for (let run = backticksOrLineEnd.exec(text); run && run[0] !== '\n'; run = backticksOrLineEnd.exec(text)) {
    if (run[0] === marks) return backticksOrLineEnd.lastIndex
  }
  return undefined
}

export function matchEnd(pattern: RegExp, text: string, start: number): number | undefined {
  pattern.lastIndex = start
  return pattern.test(text) ? pattern.lastIndex : undefined
}
