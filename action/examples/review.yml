on: pull_request
permissions: { contents: read, pull-requests: write }
concurrency: docmend-${{ github.event.number }}
jobs:
  docmend: { runs-on: ubuntu-latest, steps: [uses: OWNER/docmend@main] }
