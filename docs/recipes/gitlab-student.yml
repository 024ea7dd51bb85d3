# .gitlab-ci.yml in a student's repository, beside the files from `judge export student`.
test:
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
  script:
    - judge test . --fail-under 80 --no-cache --out results
  artifacts:
    when: always
    reports:
      junit: results/junit.xml
