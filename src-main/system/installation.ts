import { BUNDLES } from './bundles.ts'
import { installationOf, type Installation } from './platform/installation.ts'

export const INSTALLATION: Installation = installationOf(process.platform, {
  execPath: process.execPath,
  packageRoot: BUNDLES.packageRoot,
  env: process.env,
})
