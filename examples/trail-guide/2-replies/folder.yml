name: Replies
expect:
  noErrorFindings: true
