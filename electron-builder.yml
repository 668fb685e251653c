appId: app.callsign
productName: Callsign
artifactName: Callsign-${version}-${os}-${arch}.${ext}
directories:
  output: dist
  buildResources: resources

# Plain files. PTYs start a helper from here, and the threads, the hooks and `callsign` run with Electron as Node. None of
# them then depends on what Electron patches for an archive.
asar: false
# Both native modules bring an N-API binary for every target.
npmRebuild: false

files:
  - out/**
  - resources/*.png
  - LICENSE
  # The app runs on Electron's own Node.
  - '!node_modules/node{,/**}'
  - '!**/node_modules/node-addon-api{,/**}'
  - '!node_modules/node-pty/{build,deps,scripts,src,third_party,typings}{,/**}'
  - '!node_modules/better-sqlite3/{build,deps,src}{,/**}'
  - '!node_modules/**/*.{pdb,map,test.js}'

electronFuses:
  # The command, the hooks and the MCP server are this binary, run as Node.
  runAsNode: true
  # Off, it would also take NODE_EXTRA_CA_CERTS from the variables that agents inherit.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  # Flipping a fuse breaks the signature without which Apple silicon runs nothing.
  resetAdHocDarwinSignature: true

# A system's `files` must name a file: to a list of exclusions alone the builder adds the whole checkout.
# Each spells its platform out, because ${platform} is the machine that builds.
mac:
  target:
    - { target: dmg, arch: [arm64, x64] }
    - { target: zip, arch: [arm64, x64] }
  files: [package.json, '!**/prebuilds/!(darwin-${arch}|darwin-${arch}.node){,/**}']
  icon: resources/icon.icns
  category: public.app-category.developer-tools
  minimumSystemVersion: '13.0'
  hardenedRuntime: true
  entitlements: resources/entitlements.mac.plist
  entitlementsInherit: resources/entitlements.mac.plist
  # macOS asks on behalf of the terminal for whatever runs in it.
  extendInfo:
    NSAppleEventsUsageDescription: A program in Callsign wants to control another app.
    NSDesktopFolderUsageDescription: A program in Callsign wants to use your Desktop folder.
    NSDocumentsFolderUsageDescription: A program in Callsign wants to use your Documents folder.
    NSDownloadsFolderUsageDescription: A program in Callsign wants to use your Downloads folder.
    NSLocalNetworkUsageDescription: A program in Callsign wants to reach your local network.
    NSMicrophoneUsageDescription: A program in Callsign wants to use the microphone.

win:
  target:
    - { target: nsis, arch: [x64, arm64] }
  files: [package.json, '!**/prebuilds/!(win32-${arch}|win32-${arch}.node){,/**}']
  icon: resources/icon.ico

nsis:
  oneClick: true
  perMachine: false
  buildUniversalInstaller: false

linux:
  target:
    - { target: AppImage, arch: [x64, arm64] }
    - { target: deb, arch: [x64, arm64] }
  files: [package.json, '!**/prebuilds/!(linux-${arch}|linux-${arch}.node){,/**}']
  # The deb links this name into /usr/bin, where `callsign` must mean the command.
  executableName: callsign-desktop
  icon: resources/icon.png
  category: Development
  synopsis: A terminal multiplexer for coding agents
  maintainer: Callsign
  syncDesktopName: true

# An update takes this file's place, and keeps its name.
appImage:
  artifactName: Callsign-${os}-${arch}.${ext}

# The builder's own list lacks libasound2 and libgbm1. The t64 names are those of Ubuntu 24.04 and Debian 13. They come
# first because there `libasound2` may be met by an OSS imitation, with which Electron does not start.
deb:
  depends:
    - libasound2t64 | libasound2
    - libatk-bridge2.0-0t64 | libatk-bridge2.0-0
    - libatk1.0-0t64 | libatk1.0-0
    - libatspi2.0-0t64 | libatspi2.0-0
    - libc6 (>= 2.34)
    - libcairo2
    - libcups2t64 | libcups2
    - libdbus-1-3
    - libexpat1
    - libgbm1
    - libgcc-s1
    - libglib2.0-0t64 | libglib2.0-0
    - libgtk-3-0t64 | libgtk-3-0
    - libnspr4
    - libnss3
    - libpango-1.0-0
    - libstdc++6
    - libudev1
    - libx11-6
    - libxcb1
    - libxcomposite1
    - libxdamage1
    - libxext6
    - libxfixes3
    - libxkbcommon0
    - libxrandr2
    # Not linked, but loaded or run when they are needed.
    - libsecret-1-0
    - xdg-utils

toolsets:
  # The default AppImage runtime needs libfuse2, which Ubuntu 22.04 and later do not install. This one is static.
  appimage: 1.0.3

# scripts/dist.ts names the repository, when there is one.
publish: null
