# Copy this to .gitlab-ci.yml in a repository that holds your concord.toml, add a pipeline
# schedule, and set the variable CONCORD_GIT to the address of Concord's own repository.
reindex:
  image: rust:1.95
  resource_group: reindex
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" || $CI_PIPELINE_SOURCE == "web"
  variables:
    CONCORD_INDEX: index
  cache:
    key: concord
    paths: [index, tools]
    when: always
  script:
    - cargo install --locked --root tools --git "$CONCORD_GIT" concord
    # Status 1 means that some source is stale. The others are still worth publishing.
    - status=0; tools/bin/concord sync --report report.json || status=$?
    - test "$status" -le 1
    - tools/bin/concord check
    - tar -cf index.tar index report.json
    - exit "$status"
  artifacts:
    paths: [index.tar]
    when: always
    expire_in: 2 days
