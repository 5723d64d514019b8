name: Build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  test-and-package:
    strategy:
      fail-fast: false
      matrix:
        # Each installer holds its own machine's native files, so each is built on its own kind of machine.
        include:
          - { os: ubuntu-24.04, target: --linux }
          - { os: macos-15, target: --mac }
          - { os: macos-15-intel, target: --mac }
          - { os: windows-2025, target: --win }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # The install test clones this checkout.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 26
          cache: npm
      # For the SDK peers, and for the Python that the tests copy and run.
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - if: runner.os == 'Linux'
        uses: actions/setup-go@v6
        with:
          go-version-file: test/interop/agents/go/go.mod
          cache-dependency-path: test/interop/agents/go/go.sum
      - if: runner.os == 'Linux'
        name: Test on Linux, with the SDK peers
        run: |
          # Ubuntu 24.04 denies Chromium's sandbox its user namespaces unless the program is installed.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          bash .ci/run
      - if: runner.os != 'Linux'
        run: npm ci
      - if: runner.os != 'Linux'
        run: npm test
      - run: npm run test:install
      - run: npm run package -- ${{ matrix.target }}
        shell: bash
      - uses: actions/upload-artifact@v4
        with:
          name: a2a-lens-${{ matrix.os }}
          if-no-files-found: error
          path: |
            release/*.AppImage
            release/*.deb
            release/*.dmg
            release/*.exe
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-results-${{ matrix.os }}
          path: test-results

  advisories:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # Development dependencies count too, because most of them are bundled into the app.
      - run: npm audit --audit-level=high
