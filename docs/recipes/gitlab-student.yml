# .gitlab-ci.yml in a student's repository, beside the files from `judge export student`.
test:
  image: rust:bookworm
  script:
    - (cd / && cargo install --locked --git "$JUDGE_GIT_URL")
    - judge test . --fail-under 80 --no-cache --out results
  artifacts:
    when: always
    reports:
      junit: results/junit.xml
