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
          sudo apt-get install -y -qq --no-install-recommends xvfb openbox xdotool wmctrl x11-utils xclip dbus dunst
      - name: Let the agents' tests have a network namespace
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm run build
      # A failed download or a missing program fails here, where the tests would go on with another runtime or none.
      - run: npx install-electron
      - run: npx node scripts/electron.ts --require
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
      # One worker, because these systems have one clipboard and one focus.
      - run: npx playwright test --project=desktop --workers=1 ${{ matrix.only }}
