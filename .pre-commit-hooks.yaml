- id: redis-cluster-lint
  name: redis-cluster-lint
  description: Finds calls that fail on Redis Cluster, and hash tags that overload one shard
  entry: redis-cluster-lint
  language: node
  # A changed or deleted key builder breaks callers that are not staged, so the whole project is checked.
  pass_filenames: false
  always_run: true
