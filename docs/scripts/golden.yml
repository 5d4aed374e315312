# Copy this to .github/workflows/ in your bot's repository. It expects the bot in mybot/, and beside that
# Keeper's wheel for Linux, and the mybot.golden.jsonl that `keeper test mybot --update` wrote.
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
      - run: keeper test mybot
