// A page's title is often its headline joined to a section and the site's name. A wrong cut misleads more than a long
// title does, so a title is cut only on evidence, and is otherwise left whole.
import { cjk } from '../find/host.js'
import { fold } from './text.js'
import { isPlaceholder, looksLikeName, type Part, siteWord, titleParts, weight } from './title-parts.js'

export interface Evidence {
  /** Whether the page or its address gives this as the site's name. */
  isSiteName(text: string): boolean
  isHomePage(): boolean
  /** What the page's headings say. */
  headings(): string[]
}

interface Split {
  headline: string
  siteName?: string
  /** False while a heading further down the page could still change the answer. */
  sure: boolean
}

type Span = Pick<Part, 'start' | 'end'>

/** Separators that headlines do not use themselves. */
const structural = /[|｜_]/
/** Shaped like a name, but part of what the page is called. */
const qualifier =
  /^(?:powered by|(?:page|part|chapter|episode|season|official|an?)\s|第.{1,4}[页章集期]|v?[\d.]+$|draft$)/i
const maxSectionWeight = 10

/** `branded` says that titles from this source usually carry the site's name, as `<title>` does. */
export function splitTitle(title: string, branded: boolean, evidence: Evidence): Split {
  const parts = titleParts(title)
  const [first, second] = parts
  if (!first || !second) return { headline: title, sure: true }
  const site = parts.findLast((part) => evidence.isSiteName(part.text))
  if (site === second) return { headline: first.text, siteName: site.text, sure: true }

  const stated = statedSpan(title, parts, evidence)
  if (stated) {
    const before = parts.filter((part) => part.end <= stated.start)
    const after = parts.filter((part) => part.start >= stated.end)
    // What surrounds a headline on both sides is more often a kicker and a section than a name.
    const outside = before.length === 0 ? after : after.length === 0 && branded ? [first] : []
    return { headline: title.slice(stated.start, stated.end), siteName: site?.text ?? nameAmong(outside), sure: true }
  }
  if (site === first) {
    // On a home page, what follows the name is a slogan.
    const leads = parts.length === 2 && second.after.includes(' ') && !evidence.isHomePage()
    return { headline: leads ? second.text : title, siteName: site.text, sure: false }
  }
  const tail = brandTail(parts, site, branded)
  const end = parts[parts.length - tail.length - 1]?.end
  return {
    headline: tail.length > 0 ? title.slice(0, end) : title,
    siteName: site?.text ?? nameAmong(tail),
    sure: false,
  }
}

/** The longest stretch of a title that a heading repeats. */
function statedSpan(title: string, parts: Part[], evidence: Evidence): Span | undefined {
  const headings = evidence.headings().filter((text) => !evidence.isSiteName(text))
  const folded = new Set(headings.map(fold))
  const heaviest = parts.reduce((a, b) => (weight(b.text) > weight(a.text) ? b : a))
  const spans = parts
    .slice(0, 4)
    .flatMap(({ start }, index) => parts.slice(index, index + 6).map(({ end }) => ({ start, end })))
  // A section can follow the headline after a mere space or hyphen.
  for (const text of headings) {
    if (title.startsWith(text) && /[ -]/.test(title[text.length] ?? '')) spans.push({ start: 0, end: text.length })
  }
  // A masthead repeats the site's name, so a heading must match the weightiest part, or a fair one that leads.
  const isCredible = ({ start, end }: Span): boolean => {
    const share = weight(title.slice(start, end)) / weight(heaviest.text)
    const wholeParts = parts.some((part) => part.end === end)
    return share >= 1 || (start === 0 && (share >= 0.6 || (wholeParts && looksLikeName(heaviest.text))))
  }
  return spans
    .filter((span) => folded.has(fold(title.slice(span.start, span.end))) && isCredible(span))
    .sort((a, b) => b.end - b.start - (a.end - a.start))[0]
}

/** The sections and the site's name that end a title, judged by their shape alone. Empty when in doubt. */
function brandTail(parts: Part[], site: Part | undefined, branded: boolean): Part[] {
  const last = parts.at(-1) as Part
  const named = site !== undefined || parts.slice(1).some(({ text }) => siteWord.test(text))
  if (!site && !branded && !(named ? structural.test(last.after) : last.after === '_' && parts.length > 2)) return []
  const mark = (site ?? last).after.trim()
  const cut = parts.findIndex(({ after }) => after.trim() === mark || structural.test(after))
  const head = parts.slice(0, cut)
  const tail = parts.slice(cut)
  if (head.slice(1).some((part) => looksLikeName(part.text))) return []
  // A dash also joins two names, as of teams or of a singer and a song, and a Chinese headline to its subtitle.
  const joinsNames = head.length === 1 && !cjk.test(last.text) && looksLikeName((head[0] as Part).text)
  if (!named && (mark === '——' || (joinsNames && /^[-–—:/]$/.test(mark)))) return []
  const headWeight = weight(head.map((part) => part.text).join(''))
  const isBrand = (part: Part): boolean => {
    if (part === site) return true
    if (!looksLikeName(part.text) || qualifier.test(part.text)) return false
    // A short page name may be outweighed by its site's. Before a bar, though, it may be a column's label.
    const brief = part.text.split(' ').length <= 3 && !cjk.test(part.text)
    if (tail.length === 1 && (siteWord.test(part.text) || (brief && structural.test(mark)))) return true
    // A bare hyphen also joins the words of a Chinese headline.
    const isSection = named && (weight(part.text) <= maxSectionWeight || siteWord.test(part.text))
    return weight(part.text) < headWeight && (part.after !== '-' || isSection)
  }
  return tail.every(isBrand) ? tail : []
}

/** The site's name among the parts that were cut from a title. */
function nameAmong(parts: Part[]): string | undefined {
  const names = parts.filter(({ text }) => looksLikeName(text) && !isPlaceholder(text) && !qualifier.test(text))
  const last = parts.at(-1) as Part
  // A row of underscores may be keywords to the end.
  const closes = names.includes(last) && (parts.length === 1 || !last.after.includes('_'))
  return (names.find(({ text }) => siteWord.test(text)) ?? (closes ? last : undefined))?.text
}
