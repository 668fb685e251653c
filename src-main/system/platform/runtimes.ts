import { pathsOn, type Platform } from '../../../src-shared/node/platform.ts'

/** What must be copied for a runtime to run Callsign's bundles from another place. */
export interface RuntimeFiles {
  /** The folder that holds it all. */
  from: string
  /** Which entries of that folder are needed. */
  needs(name: string): boolean
  /** The program, from that folder. Its name is kept, since Defender takes a renamed one for an impostor. */
  program: string
}

/** Undefined for a Node that did not come with Callsign, which no upgrade touches, and which may not run elsewhere. */
export function runtimeFilesOf(platform: Platform, execPath: string, isElectron: boolean): RuntimeFiles | undefined {
  const paths = pathsOn(platform)
  const [from, program] = [paths.dirname(execPath), paths.basename(execPath)]
  if (!isElectron)
    return from.split(paths.sep).includes('node_modules')
      ? { from, needs: (name) => name === program, program }
      : undefined
  if (platform !== 'darwin')
    return { from, needs: (name) => name === program || /^(lib)?ffmpeg\.|\.(dat|bin)$/.test(name), program }
  // Whole, or its signature breaks. The main program would take a place in the Dock, and its helper does not.
  const bundle = paths.resolve(from, '../..')
  const [name, helper] = [paths.basename(bundle), `${program} Helper`]
  return {
    from: paths.dirname(bundle),
    needs: (other) => other === name,
    program: `${name}/Contents/Frameworks/${helper}.app/Contents/MacOS/${helper}`,
  }
}
