name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

concurrency: release

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  portable:
    name: Policy, npm package, extension and playground
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: scripts/check-version "${GITHUB_REF_NAME#v}"
      - uses: ./.github/actions/setup
      - run: make policy tarball vsix www
      - uses: actions/upload-artifact@v4
        with:
          name: release-portable
          path: dist/netfit-*
          if-no-files-found: error
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist/www

  binary:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-latest, target: x86_64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      BINARY: netfit${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install -y musl-tools
          echo CC=musl-gcc >> "$GITHUB_ENV"
      - run: |
          rustup target add "$TARGET"
          if [ "$RUNNER_OS" = Linux ]; then
            scripts/need llvm-profdata -- scripts/build-cli "$BINARY" "$TARGET"
          else
            cargo build --locked --release --target "$TARGET"
            cp "target/$TARGET/release/$BINARY" .
          fi
          tar -czf "netfit-$TARGET.tar.gz" "$BINARY" LICENSE
      - uses: actions/upload-artifact@v4
        with:
          name: release-${{ matrix.target }}
          path: netfit-*.tar.gz
          if-no-files-found: error

  github:
    needs: [test, portable, binary]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: release-*
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum netfit-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes netfit-* SHA256SUMS

  npm:
    needs: [test, portable, binary]
    runs-on: ubuntu-latest
    environment: npm
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release-portable
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          registry-url: https://registry.npmjs.org
      - env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: npm publish "./netfit-${GITHUB_REF_NAME#v}.tgz" --access public

  policy:
    needs: [test, portable, binary]
    runs-on: ubuntu-latest
    permissions:
      packages: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release-portable
      - uses: oras-project/setup-oras@v1
      - name: Push with the media types that Kubewarden pulls
        env:
          TOKEN: ${{ github.token }}
        run: |
          oras login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          printf '{}' > config.json
          oras push "ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/netfit-policy:$GITHUB_REF_NAME" \
            --config config.json:application/vnd.wasm.config.v1+json \
            netfit-policy.wasm:application/vnd.wasm.content.layer.v1+wasm

  pages:
    needs: [test, portable, binary]
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
