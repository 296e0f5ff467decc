// Chinese has no spaces, so text that follows a link's last letter or digit is usually the writer's next words.
// It belongs to the address only where the address says so, by its shape or by being one that names a subject.
import { matchEnd } from '../../protocol/code-spans.js'

const cjkRun = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー·・]{1,100}/uy

/** Pronouns, particles and adverbs, which make a sentence and are rare in a name. */
const beginsPhrase =
  /[这那你您我咱她請请看很挺帮這幫]|[里裡上下][面边]|或者|[就也都还還][是有]|大家|可以|已经|怎么|什么|非常|真的|打不开|(?!(?<=年)の)\p{sc=Hiragana}/u
/** These make a sentence as words of their own, but are also parts of names such as 成都, 里约 and 共和国. */
const shortWord = /[他是里的和或就也都给别还有裡給別還]/gu
/** What only a sentence starts with, even after a slash. */
const opensSentence = /这[个篇里是]|這[個篇裡是]|[里裡][面边]|复制|大家|可以|看看|看一?下|麻烦|请[看查点大]/y
/** Korean puts spaces between words, but joins particles and verb endings to them. A run may be only these, or end in one. */
const koreanSuffix =
  /^(?:[은는이가을를의에서로와과도만랑나란요임야인]|으로|에게|부터|까지|처럼|보다|하고|라[는고]|예요|인데)+$|(?:이?라는|[을를은는]|에서?|으로|입니다)$|참[고조]|확인|^(?!.*(?:참[고조]|확인)).*(?:[^입]니다|[세어아해]요|봐요?)$/
const endsWord = /[了得过吗吧呢啊呀嗎過]|一下|不错/u

/** More address follows: a file's extension, a deeper path or a query. */
const moreAddress =
  /(?:[\w()-]|\([\u3040-\u9fff]{1,20}\)){0,40}\.(?!com|cn|net|org)[a-z][a-z\d]{1,4}(?![\w.])|\/|[?&][\w-]+=|[_-]\w/iy

const bracketedName =
  /[（【《][\p{L}\p{N}._-]{1,40}[）】》][\p{L}\p{N}_-]{0,60}\.(?:pdf|docx?|xlsx?|pptx?|txt|zip|rar|png|jpe?g|mp[34])(?!\w)/iuy
const maxNameLength = 30

/** The value of a search, or a page of an encyclopaedia or an index. */
const namesSubject =
  /(?:\/(?:wiki|w|zh(?:-\w+)?|item|entry|tags?|topics?|categor(?:y|ies)|search)\/|[?&](?:q|wd?|kw|query|keywords?|search\w*|word|title|name)=)[^/?&#]*$/i
/** A name that was Chinese before its digits or letters, that begins with an initial, or that is a numbered heading. */
const beginsName = /[/=#](?:[^/=#]*\P{ASCII}[^/=#]*|[A-Z])$|#\d{1,3}-$/u

/** Where the address goes on to through the CJK text at `at`, which follows one of its letters or digits. */
export function mixedRunEnd(text: string, hostEnd: number, at: number): number {
  const end = matchEnd(cjkRun, text, at) ?? at
  const run = text.slice(at, end)
  const before = text.slice(Math.max(hostEnd, at - 200), at)
  // An encyclopaedia writes spaces as underscores.
  if (namesSubject.test(before) && (before.endsWith('_') || text[end] === '_')) return end
  const phraseAt = phraseStart(run)
  const words = phraseAt < 0 ? run : run.slice(0, phraseAt)
  const continues = (matchEnd(moreAddress, text, end) ?? bracketedNameEnd(text, end)) !== undefined
  // Directly before its extension or a slash, a name may hold any word.
  if (continues && phraseAt !== 0 && /[./]/.test(text[end] ?? '')) return end
  if (endsWord.test(words)) return at
  if (continues && phraseAt < 0 && run.length > 1) return end
  const isName = namesSubject.test(before) || beginsName.test(before) || isDate(before, run)
  return isName ? at + words.length : at
}

/** Whether the CJK text at `at`, which follows a slash, is the writer's next sentence and not the rest of the path. */
export function isSentenceAfterSlash(text: string, hostEnd: number, at: number): boolean {
  if (!matchEnd(opensSentence, text, at) || namesSubject.test(text.slice(Math.max(hostEnd, at - 200), at))) return false
  return !matchEnd(moreAddress, text, matchEnd(cjkRun, text, at) ?? at)
}

/** The end of a document's name that goes on from a full-width bracket at `at`, as in `报告（终版）.pdf`. */
export function bracketedNameEnd(text: string, at: number): number | undefined {
  return matchEnd(bracketedName, text, at)
}

let segmenter: Intl.Segmenter | undefined

/** Where a phrase begins in a run of CJK text, or -1. */
function phraseStart(run: string): number {
  const start = run.search(/\p{sc=Hangul}/u.test(run) ? koreanSuffix : beginsPhrase)
  let words: Intl.Segments | undefined
  for (const { index } of run.slice(0, Math.min(start < 0 ? run.length : start, maxNameLength)).matchAll(shortWord)) {
    segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' })
    words ??= segmenter.segment(run.slice(0, maxNameLength))
    const word = words.containing(index)
    if (word?.segment.length === 1 || (word?.index === index && /^[是的有他]/.test(word.segment))) return index
  }
  return start
}

function isDate(before: string, run: string): boolean {
  return /\/(?:19|20)\d\d$/.test(before) && run.startsWith('年')
}
