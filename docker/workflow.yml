# Checks each push, and shows the findings on their lines.
name: check
on: [push]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: >-
          docker run --rm --network none --user "$(id -u):$(id -g)" -v "$PWD:/work"
          IMAGE check ASSIGNMENT --annotate
