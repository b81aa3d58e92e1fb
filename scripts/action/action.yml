name: irgrind
description: Fails a change that makes the benchmarks execute more instructions, and says where.
branding: {icon: activity, color: green}

inputs:
  config:
    description: The suite file.
    default: irgrind.yml
  base:
    description: The commit, branch or tag to compare with. By default, the event decides.
    default: ""
  accept:
    description: Benchmarks that may regress, as globs, one on each line.
    default: ""
  options:
    description: More options for `irgrind gate`, one on each line.
    default: ""
  shard:
    description: K/N measures one part of the suite, and leaves the verdict to a job with `merge`.
    default: ""
  merge:
    description: true measures nothing, and judges what the shards measured.
    default: "false"
  name:
    description: Tells apart the comments, caches and artifacts of several gates in one repository.
    default: irgrind
  history:
    description: A branch that keeps the counts of each push and their page. Comments then show the drift.
    default: ""
  comment:
    description: false writes no comment on the pull request.
    default: "true"
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}

outputs:
  result:
    description: pass, regression or error; for a shard, measured or error.
    value: ${{ steps.gate.outputs.result }}
  reports:
    description: The folder that holds report.html, report.md, report.json and junit.xml.
    value: ${{ steps.prepare.outputs.reports }}
  page:
    description: With `history`, after a push, the file of the history's page.
    value: ${{ steps.history.outputs.page }}

# Inputs reach the script only as variables, so they are never read as code. Paths come
# from its outputs, since in a container those of the contexts are the host's.
runs:
  using: composite
  steps:
    - id: prepare
      shell: bash
      run: '"$GITHUB_ACTION_PATH/step" prepare'
      env:
        INPUT_NAME: ${{ inputs.name }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE: ${{ inputs.merge }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_HISTORY: ${{ inputs.history }}
    - id: fetch
      if: inputs.merge == 'false'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/step" fetch'
      env:
        PREFIX_KEY: ${{ steps.prepare.outputs.prefix-key }}
        WORKFLOW_TOKEN: ${{ github.token }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_SHARD: ${{ inputs.shard }}

    # Caches are saved by steps of their own, since actions/cache saves none when the job fails.
    - uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.prefix }}
        key: ${{ steps.prepare.outputs.prefix-key }}
    - id: install
      shell: bash
      run: '"$GITHUB_ACTION_PATH/step" install'
      env:
        PREFIX: ${{ steps.prepare.outputs.prefix }}
    - if: steps.install.outputs.built == 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.prefix }}
        key: ${{ steps.prepare.outputs.prefix-key }}

    - if: inputs.merge == 'false'
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.fetch.outputs.bases }}
        key: ${{ steps.fetch.outputs.bases-key }}
        restore-keys: ${{ steps.fetch.outputs.bases-prefix }}
    - if: inputs.merge == 'true'
      uses: actions/download-artifact@v7
      with:
        pattern: ${{ inputs.name }}.shard-*
        path: ${{ steps.prepare.outputs.results }}
        merge-multiple: true

    - id: gate
      shell: bash
      run: '"$GITHUB_ACTION_PATH/step" gate'
      env:
        BASE_COMMIT: ${{ steps.fetch.outputs.base }}
        HEAD_COMMIT: ${{ steps.fetch.outputs.head }}
        PREFIX_KEY: ${{ steps.prepare.outputs.prefix-key }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_ACCEPT: ${{ inputs.accept }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE: ${{ inputs.merge }}

    - if: steps.gate.outputs.bases-key != ''
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.fetch.outputs.bases }}
        key: ${{ steps.gate.outputs.bases-key }}

    # Three steps, so that the one which builds has no credentials.
    - id: branch
      if: inputs.history != ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/step" fetch_history'
      env:
        BASE_COMMIT: ${{ steps.fetch.outputs.base }}
        WORKFLOW_TOKEN: ${{ github.token }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_HISTORY: ${{ inputs.history }}
    - id: history
      if: steps.branch.outputs.fetched == 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/step" history'
      env:
        BASE_COMMIT: ${{ steps.fetch.outputs.base }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_OPTIONS: ${{ inputs.options }}
    - if: steps.history.outputs.page != ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/step" push_history'
      env:
        WORKFLOW_TOKEN: ${{ github.token }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_HISTORY: ${{ inputs.history }}

    - id: artifact
      if: steps.gate.outputs.artifact != ''
      uses: actions/upload-artifact@v6
      with:
        name: ${{ steps.gate.outputs.artifact }}
        path: ${{ steps.gate.outputs.artifact-folder }}
        overwrite: true

    # Also after a failure or a timeout, so that an earlier pass does not stay in the comment.
    - if: always()
      shell: bash
      run: '"$GITHUB_ACTION_PATH/step" conclude'
      env:
        RESULT: ${{ steps.gate.outputs.result }}
        ARTIFACT_URL: ${{ steps.artifact.outputs.artifact-url }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TOKEN: ${{ inputs.token }}
