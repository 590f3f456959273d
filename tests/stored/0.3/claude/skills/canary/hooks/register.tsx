// canary's mod for Claude Code only shows and acts. `canary mod` makes every decision and writes every word.
import type { EngineInterface, Register, Timer } from 'claude-code'
import { command } from './program'

// core/drivers/mod.hpp describes these keys.
type Answer = {
  line?: string
  hint?: string
  keys?: { key: string; label: string; action: string }[]
  again?: number
  run?: 'compact' | 'clear'
  say?: string
  text?: string
}

const timeoutMs = 2000
const mostRemembered = 500

let band: Answer = {}
let timer: Timer | undefined
let isInteractive = false
let isWorking = false
let isActing = false
const withoutToken = new Map<string, string>()

// Any failure gives an empty answer, and then the client and the hooks go on as they would with no mod.
async function ask($: EngineInterface, event: string, details: object): Promise<Answer> {
  try {
    const stdin = JSON.stringify({ event, session: await $.session.id(), cwd: await $.session.cwd(), ...details })
    const { stdout } = await $.process.run(command($.plugin.root), { stdin, timeoutMs })
    return JSON.parse(stdout) as Answer
  } catch {
    return {}
  }
}

function show($: EngineInterface, next: Answer): void {
  band = next
  $.ui.invalidate('ui.render')
  timer?.cancel()
  if (next.again) timer = $.clock.after(next.again, () => refresh($))
}

async function refresh($: EngineInterface): Promise<void> {
  if (!isInteractive || isWorking || isActing) return
  const { promptCache, cost } = await $.session.usage()
  const answer = await ask($, 'show', { cache: promptCache, cost: cost?.usd })
  if (answer.run ?? answer.say) return carryOut($, answer)
  show($, answer)
}

async function carryOut($: EngineInterface, { run, say }: Answer): Promise<void> {
  isActing = true
  show($, {})
  try {
    if (run === 'clear') await $.command.run({ command: 'clear' })
    const skip = run === 'compact' ? (await $.session.compact({})).skip : undefined
    if (skip) throw new Error(skip)
  } catch (error) {
    say = (await ask($, 'failed', { text: error instanceof Error ? error.message : '' })).say
  }
  isActing = false
  if (say) $.ui.log(say)
  await refresh($)
}

// The client draws a reply again and again, and the program need be asked only once.
async function hideToken($: EngineInterface, reply: string): Promise<string> {
  const text = withoutToken.get(reply) ?? (await ask($, 'hide', { text: reply })).text
  if (withoutToken.size >= mostRemembered) withoutToken.clear()
  if (text !== undefined) withoutToken.set(reply, text)
  return text ?? reply
}

export const register: Register = on => {
  // That plugin hides the token with a hook, which holds text back. It loads only where this mod does not.
  on('plugin.register', { name: 'canary-fallback' }, () => ({ refuse: "canary's mod does its work" }))

  on('session.start', ($, e, next) => {
    isInteractive = e.isInteractive
    $.clock.after(0, () => refresh($))
    return next(e)
  })

  on('turn.start', (_, e, next) => {
    if (!('agentId' in e && e.agentId)) isWorking = true
    return next(e)
  })

  on('turn.complete', ($, e, next) => {
    if (!e.agentId) {
      isWorking = false
      show($, {})
      $.clock.after(0, () => refresh($))
    }
    return next(e)
  })

  on('command.run', { command: ['canary', 'canary:canary'] }, async ($, e, next) => {
    const { version } = await $.session.version()
    const { text } = await ask($, 'command', { text: e.args, name: e.command, version })
    $.clock.after(0, () => refresh($))
    return text === undefined ? next(e) : { text, isTextDisplayOnly: true }
  })

  on('ui.render', { component: 'AssistantMessage' }, async ($, e, next) =>
    next({ ...e, props: { ...e.props, text: await hideToken($, e.props.text) } }))

  // A digit would fire from an empty prompt. A letter fires only once the user has gone to this line.
  on('ui.render', { component: 'AbovePrompt' }, ($, e, next) => {
    if (!band.line || e.props.isWorking || e.props.hasSurvey) return next(e)
    const { Box, Button, Text } = $.ui.resolve(e)
    return (
      <Box flexDirection="column">
        <Text>{band.line}</Text>
        <Box columnGap={2} flexWrap="wrap">
          <Text dimColor>{band.hint}</Text>
          {band.keys?.map(({ key, label, action }) => (
            <Button key={action} plain hotkey={key} label={label}
              onPress={async () => carryOut($, await ask($, 'act', { text: action }))} />
          ))}
        </Box>
      </Box>
    )
  })
}
