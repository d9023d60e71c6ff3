name: Set up
description: Provides what `make` cannot install for itself, and restores what it built last time.
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: 24
        cache: npm
    - uses: Swatinem/rust-cache@v2
      with:
        workspaces: |
          .
          policies/host
    - uses: actions/cache@v4
      with:
        path: .tools
        key: tools-${{ runner.os }}-${{ github.job }}-${{ hashFiles('scripts/*', 'Cargo.lock') }}
    - name: Use the runner's Chrome
      shell: bash
      run: echo "CHROMIUM=$(command -v google-chrome)" >> "$GITHUB_ENV"
