name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      # The tests install these themselves only as root, and skip the desktop app without them.
      - name: Install a desktop
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends xvfb openbox xdotool wmctrl xclip dbus dunst libnotify4
      - name: Let Electron's sandbox have a user namespace
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm run build
      # A failed download fails here, where the tests would go on with another runtime or none.
      - run: npx install-electron
      - run: bash .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: macos-latest }
          # The other tests need a POSIX shell.
          - { os: windows-latest, only: portable }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: npm run pretest
      - run: npx install-electron
      - run: npx vitest run test/unit/platform.test.ts
      - run: npx playwright test --project=desktop ${{ matrix.only }}
