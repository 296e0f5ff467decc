import './styles/index.css'
import { render } from 'preact'
import { App } from './app.js'
import { followTheme } from './theme.js'
import { language } from './wording/language.js'

document.documentElement.lang = language === 'zh' ? 'zh-Hans' : 'en'
followTheme()
render(<App />, document.getElementById('app') as HTMLElement)
