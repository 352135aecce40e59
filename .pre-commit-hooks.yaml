- id: logdiff-check
  name: logdiff check
  description: Run the configured commands, and compare their logs with the golden files.
  entry: logdiff check --files
  args: [--]
  language: python
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
- id: logdiff-normalize
  name: logdiff normalize
  description: Rewrite sample logs in the golden format, without their noise and secrets.
  entry: logdiff normalize --in-place
  args: [--]
  language: python
  files: \.log$
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
