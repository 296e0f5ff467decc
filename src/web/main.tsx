import { render } from 'preact'
import { Overlays } from './kit/overlay.js'
import { followTheme } from './theme.js'
import { language } from './wording/language.js'
import './styles/index.css'

document.documentElement.lang = language === 'zh' ? 'zh-Hans' : 'en'
followTheme()
render(<Overlays />, document.getElementById('app') as HTMLElement)
