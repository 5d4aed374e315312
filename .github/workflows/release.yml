# A tag such as v0.2.0 makes a draft release, with a wheel and an archive for each system.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # Zig links to glibc 2.28, so the program runs on older systems than the runner's, such as Gradescope's.
          - { runner: ubuntu-latest, name: linux-x86_64, options: --zig --compatibility manylinux_2_28 }
          - { runner: macos-latest, name: macos-arm64 }
          - { runner: windows-latest, name: windows-x86_64 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
      - name: Build the wheel
        run: |
          python -m pip install 'maturin[zig]==1.*'
          maturin build --release --locked --out dist ${{ matrix.options }}
      - name: Install it, and play
        run: |
          python -m pip install --no-index dist/*.whl
          cd "$RUNNER_TEMP"
          keeper new python mybot
          keeper run mybot builtin:knuth --seed 42
      - name: Pack the archive
        env:
          ARCHIVE: keeper-${{ github.ref_name }}-${{ matrix.name }}
        run: |
          mkdir "$ARCHIVE"
          cp -R LICENSE README.md protocol.md docs bots "$ARCHIVE"
          cp src/game/words/lists/COPYRIGHT "$ARCHIVE/COPYRIGHT-WORDS"
          if [ "$RUNNER_OS" = Windows ]; then
            cp target/release/keeper.exe "$ARCHIVE"
            python -m zipfile --create "dist/$ARCHIVE.zip" "$ARCHIVE"
          else
            cp "$(command -v keeper)" "$ARCHIVE"
            tar -czf "dist/$ARCHIVE.tar.gz" "$ARCHIVE"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: dist

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --title "Keeper $GITHUB_REF_NAME" --notes "" dist/*
