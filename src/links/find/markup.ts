// Each function gives the offset at which a stretch that holds no link ends, or undefined if none starts there.
import { matchEnd } from '../../protocol/code-spans.js'

const markdownLabel = /\[(?:[^[\]\n]|\[[^[\]\n]*\])*\]\((?=\s?<?(?:[a-z]+:|[/#]|[\w-]+\.[a-z]))/iy
const slackLabel = /\|[^<>\n]*>/y

/** The `[label](` of a Markdown link. */
export function labelEnd(text: string, start: number): number | undefined {
  return matchEnd(markdownLabel, text, start)
}

/** The `|label>` after the link in `<url|label>`. */
export function slackLabelEnd(text: string, linkStart: number, linkEnd: number): number | undefined {
  return text[linkStart - 1] === '<' ? matchEnd(slackLabel, text, linkEnd) : undefined
}
