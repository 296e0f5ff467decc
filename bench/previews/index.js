// Link finding and cards against the peers. --gzip serves the pages compressed; --fastest leaves out the slow peers.
import { absent } from '../../test/links/saved.js'
import { compareCards } from './cards.js'
import { compareFinding } from './finding.js'

if (absent) console.log(`Skipped: ${absent}.`)
else {
  compareFinding()
  await compareCards()
}
