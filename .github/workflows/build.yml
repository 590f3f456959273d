name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - name: Allow the user namespaces that the client tests run in
        if: matrix.system == 'ubuntu-24.04'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: scripts/test
      - name: Install as a user would
        run: |
          CLAUDE_CONFIG_DIR="$RUNNER_TEMP/claude" PREFIX="$RUNNER_TEMP/prefix" scripts/install --yes
          tests/packages/needs_only_the_system.sh "$RUNNER_TEMP/prefix"

  test-oldest:
    runs-on: ubuntu-24.04
    container:
      image: ubuntu:22.04
      options: --init --privileged # The client tests make a network namespace.
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - run: scripts/test

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {target: linux-x64, system: ubuntu-24.04}
          - {target: linux-arm64, system: ubuntu-24.04}
          - {target: win32-x64, system: ubuntu-24.04}
          - {target: darwin-arm64, system: macos-15}
          - {target: darwin-x64, system: macos-15}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
          micromamba-binary-path: ${{ runner.temp }}/micromamba/micromamba
      - if: runner.os == 'Linux'
        run: echo "$RUNNER_TEMP/micromamba" >>"$GITHUB_PATH"
      - run: scripts/package ${{ matrix.target }}
      - if: matrix.target == 'win32-x64'
        run: cmake --build build/package/win32-x64 --target faulty
      - if: matrix.target == 'win32-x64'
        uses: actions/upload-artifact@v7
        with:
          name: test-plugins
          path: build/package/win32-x64/test-plugins
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist
          include-hidden-files: true

  try-package:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        include:
          - {target: linux-x64, system: ubuntu-24.04, container: "ubuntu:22.04", node: x64}
          - {target: linux-arm64, system: ubuntu-24.04-arm, container: "ubuntu:22.04", node: arm64}
          - {target: darwin-arm64, system: macos-15, node: arm64}
          - {target: darwin-x64, system: macos-15, node: x64} # Rosetta runs it.
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.container }}
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
          architecture: ${{ matrix.node }}
      - uses: actions/download-artifact@v8
        with:
          name: ${{ matrix.target }}
          path: dist
      - name: Install from the npm packages, and catch a dropped token
        run: |
          export HOME="$RUNNER_TEMP/home"
          npm install --global --offline --prefix "$HOME/npm" ./dist/npm/*.tgz
          tests/packages/guard.sh "$HOME/npm/bin/canary"

  windows:
    needs: package
    runs-on: windows-2025
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: win32-x64
          path: dist
      - uses: actions/download-artifact@v8
        with:
          name: test-plugins
          path: build/test-plugins
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Run the main job, and the installed commands in Git Bash and PowerShell
        env:
          PYTHONUTF8: "1"
          CANARY_PREFIX: ${{ github.workspace }}/build/canary
          TEST_PLUGINS: ${{ github.workspace }}/build/test-plugins
        run: |
          unzip -q dist/*.zip -d build && mv build/canary-* build/canary
          python -m pip install pytest
          cd tests && python -m pytest -ra windows
      - name: Install from the npm packages, and play the demo
        run: |
          npm install --global --offline ./dist/npm/*.tgz
          canary install --yes
          canary demo
      - name: Build and test a new plugin with MinGW
        run: |
          build/canary/bin/canary new detector mine && cd mine
          cmake -S . -B build -G Ninja -DCMAKE_CXX_COMPILER=g++ -Dcanary_ROOT="$PWD/../build/canary"
          cmake --build build
          ctest --test-dir build --output-on-failure

  publish:
    if: github.ref_type == 'tag'
    needs: [test, test-oldest, try-package, windows]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          pattern: "*64"
          path: artifacts
      - name: Gather the packages, if their version is the tag's
        run: |
          test "v$(jq -r .version .claude-plugin/plugin.json)" = "$GITHUB_REF_NAME"
          mkdir dist
          for folder in artifacts/*/; do cp -R "$folder". dist; done
          cat artifacts/*/SHA256SUMS >dist/SHA256SUMS
          cd dist && sha256sum --check SHA256SUMS
      - uses: actions/setup-node@v7
        with:
          node-version: 24 # Its npm can publish as a trusted publisher, with no stored token.
      - name: Publish to npm what is not there yet, with the main package last, since it needs the others
        run: scripts/publish dist/npm
      - name: Publish the archives, checksums, .deb files and the marketplace
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1 || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes \
            dist/*.tar.gz dist/*.zip dist/*.deb dist/SHA256SUMS dist/marketplace/.claude-plugin/marketplace.json
