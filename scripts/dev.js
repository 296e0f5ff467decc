// `npm run dev` reruns this file whenever src/ changes.
await import('./build.js')
process.argv.splice(2, 0, 'serve')
await import('../dist/cli/main.js')
