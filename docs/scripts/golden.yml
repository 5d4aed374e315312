# Copy this to .github/workflows/ in your bot's repository. It expects the bot in mybot/, and beside that
# golden.sh, the golden.jsonl that it wrote, and Keeper's wheel for Linux.
name: Golden record

on: [push, pull_request]

permissions:
  contents: read

jobs:
  golden:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
      - run: python -m pip install --no-index keeper_arena-*linux*.whl
      - run: sh golden.sh golden.jsonl mybot
