import { resolveHome } from '../../src-client/address.ts'
import { learnLoginEnvironment } from '../system/login-environment.ts'
import { examine } from './examine.ts'

/* `callsign doctor` runs this when there is no core to ask. */

const loginProblem = await learnLoginEnvironment().known
const diagnosis = await examine({ home: resolveHome(), loginProblem })
process.stdout.write(JSON.stringify(diagnosis), () => process.exit())
