// Link finding: labelled cases passed, and time per message.
import { isDeepStrictEqual } from 'node:util'
import { LinkifyIt } from 'linkify-it'
import twitter from 'twitter-text'
import { findLinks } from '../../dist/links/index.js'
import { savedMessages } from '../../test/links/saved.js'
import { figure, median, quick, table } from '../support/report.js'

const linkify = new LinkifyIt({ fuzzyLink: true, fuzzyEmail: false })
const finders = {
  linkroom: (text) => findLinks(text).map(({ start, end }) => text.slice(start, end)),
  'linkify-it': (text) => (linkify.match(text) ?? []).map(({ raw }) => raw),
  'twitter-text': (text) => twitter.extractUrls(text),
}
const prose = [
  'The build is green again. I will ship it after lunch, unless anyone objects. ',
  '今天的构建已经恢复了。午饭后我来发布，有意见请说。',
].map((sentence) => sentence.repeat(10).slice(0, 200))

function microsEach(find, texts) {
  const calls = quick ? 500 : 20_000
  const round = () => {
    const start = performance.now()
    for (let call = 0; call < calls; call++) find(texts[call % texts.length])
    return ((performance.now() - start) * 1000) / calls
  }
  return figure(median(Array.from({ length: 5 }, round)))
}

export function compareFinding() {
  const suites = ['chat', 'public'].map(savedMessages)
  const row = table('Finding links', 'Chat cases', 'Public cases', 'µs per chat case', 'µs per 200 characters of prose')
  for (const [name, find] of Object.entries(finders)) {
    const passed = (cases) =>
      `${cases.filter(({ text, links }) => isDeepStrictEqual(find(text), links)).length}/${cases.length}`
    row(
      name,
      ...suites.map(passed),
      microsEach(
        find,
        suites[0].map(({ text }) => text),
      ),
      microsEach(find, prose),
    )
  }
}
