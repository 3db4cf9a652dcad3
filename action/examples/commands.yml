on:
  issue_comment: { types: [created] }
  pull_request_review_comment: { types: [created] }
permissions: { contents: write, pull-requests: write }
jobs:
  docmend:
    if: startsWith(github.event.comment.body, '/docmend')
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/docmend@main
