name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: bash .ci/run

  # With its binary present, the desktop project runs the window's tests in real Electron.
  electron:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, display: xvfb-run }
          - { os: macos-latest }
          # The other tests need a POSIX shell.
          - { os: windows-latest, only: portable }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm run pretest
      - run: npx install-electron
      - name: Let Electron's sandbox have a user namespace
        if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npx vitest run test/unit/platform.test.ts
      - run: ${{ matrix.display }} npx playwright test --project=desktop ${{ matrix.only }}
