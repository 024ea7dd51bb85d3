# .gitlab-ci.yml in a private staff repository that holds the assignment and submissions/.
default:
  image: rust:bookworm
  cache:
    key: judge
    paths: [.tools]
  before_script:
    # A released tarball if JUDGE_URL and JUDGE_SHA256 are set, or else a build that the cache keeps.
    - |
      mkdir -p .tools/bin
      export PATH="$PWD/.tools/bin:$PATH"
      if [ -n "$JUDGE_URL" ]; then
        curl --fail --silent --show-error --location "$JUDGE_URL" --output .tools/judge.tar.gz
        echo "$JUDGE_SHA256  .tools/judge.tar.gz" | sha256sum --check
        tar -xzf .tools/judge.tar.gz -C .tools/bin --strip-components 1
      else
        (cd / && cargo install --locked --git "$JUDGE_GIT_URL" --root "$CI_PROJECT_DIR/.tools")
      fi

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
