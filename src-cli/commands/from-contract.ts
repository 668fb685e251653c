import type { Command } from 'commander'
import { callerInput, placeOfThisProcess } from '../../src-client/caller-input.ts'
import { call } from '../call.ts'
import { describeAnswer } from '../output/answers.ts'
import { ACTIONS } from './actions.ts'
import type { ContractCommand } from './contract.at-build.ts'
import { define } from './define.ts'
import type { Printer } from './printer.ts'

export function addCommands(parent: Command, commands: ContractCommand[], printer: Printer): void {
  for (const { op, rules, ...wording } of commands) {
    const run = async (args: object): Promise<void> => {
      const input = callerInput(op, args, placeOfThisProcess())
      printer.print(await call(op, input), (answer) => describeAnswer(op, answer, input))
    }
    const command = define(parent, wording, rules)
    command.action((...values: unknown[]) => {
      const named = command.registeredArguments.map((argument, index) => [argument.name(), values[index]] as const)
      const args = { ...command.opts(), ...Object.fromEntries(named) }
      return ACTIONS[op]?.(args as never, { ...printer, run }) ?? run(args)
    })
  }
}
