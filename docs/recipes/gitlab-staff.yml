# .gitlab-ci.yml in a private staff repository that holds the assignment and submissions/.
default:
  image: rust:bookworm
  before_script:
    - (cd / && cargo install --locked --git "$JUDGE_GIT_URL")

shard:
  parallel: 4
  script:
    - judge grade submissions --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shard-$CI_NODE_INDEX"
  # Ungraded work is for the merged report to show.
  allow_failure:
    exit_codes: 3
  artifacts:
    when: always
    paths: [shard-*]

merge:
  needs: [shard]
  script:
    - judge merge shard-* --out results
  artifacts:
    when: always
    paths: [results]
    reports:
      junit: results/junit.xml
