# Add to .gitlab-ci.yml, and set IRGRIND_URL to where irgrind is cloned from.
irgrind:
  image: debian:bookworm
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    IRGRIND_REF: main # better a tag: the package is built once for each value
    GIT_DEPTH: "0"
  cache:
    key: irgrind-$IRGRIND_REF-bookworm
    paths: [.irgrind]
    when: always
  before_script:
    - apt-get update -qq
    - apt-get install -y -qq --no-install-recommends ca-certificates git
    - |
      if [ ! -f .irgrind/irgrind.deb ]; then
        git clone --quiet --depth=1 --branch="$IRGRIND_REF" "$IRGRIND_URL" /tmp/irgrind
        /tmp/irgrind/scripts/package
        install -D /tmp/irgrind/build/package/*.deb .irgrind/irgrind.deb
      fi
    - apt-get install -y -qq ./.irgrind/irgrind.deb gcc make # and whatever else your build needs
  script:
    # GitLab caches only inside the project, where each file that git does not ignore is the change's.
    - mkdir -p .irgrind && echo '*' >.irgrind/.gitignore
    - >
      irgrind gate --cache=.irgrind/bases
      --against="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
      --format=junit:irgrind.xml --format=html:irgrind.html
  artifacts:
    when: always
    expose_as: Instruction counts
    paths: [irgrind.html]
    reports:
      junit: irgrind.xml
