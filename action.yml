name: logdiff
description: Show what a pull request changes in a program's log, and none of the noise
branding:
  icon: align-left
  color: gray-dark

inputs:
  command:
    description: A shell command to run on the base and on the pull request. Give this, or `old` and `new`, or `logs`, or `ci`.
  setup:
    description: A shell command to run first in each copy, such as the build.
  base:
    description: The branch to compare with. By default, the one that the pull request will be merged into.
  old:
    description: The old log.
  new:
    description: The new log.
  logs:
    description: A folder that an earlier job's output `logs` held. All the runs in it are compared.
  ci:
    description: "The web address of a run, whose failed jobs are compared with passing ones. Needs `actions: read`."
  options:
    description: More arguments for logdiff, one to a line, as in `--timeout=600`.
  working-directory:
    description: The folder to run in.
    default: .
  summary:
    description: Whether to write the report to the job summary.
    default: "true"
  comment:
    description: "Whether to keep a comment on the pull request up to date. Needs `pull-requests: write`."
    default: "false"
  key:
    description: Tells several comments on one pull request apart.
    default: report
  token:
    description: The token to comment with, and to read logs for `ci`. The command never sees it.
    default: ${{ github.token }}
  fail-on-change:
    description: Whether changes fail the job. Trouble always does.
    default: "false"

outputs:
  changed:
    description: "`true` if logdiff found changes that count under its `fail-on` setting, else `false`."
    value: ${{ steps.compare.outputs.changed }}
  report:
    description: The path of the Markdown report.
    value: ${{ steps.compare.outputs.report }}
  logs:
    description: The folder with the logs of `command`, without their secrets.
    value: ${{ steps.compare.outputs.logs }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.12"
        update-environment: false

    - id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # In a container this Python cannot find its own library. A launcher tells it, so the job's variables can stay.
        libraries="${PYTHON%/bin/*}/lib"
        export LD_LIBRARY_PATH="$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        bin="$RUNNER_TEMP/logdiff/bin"
        "$PYTHON" -I -m venv "$RUNNER_TEMP/logdiff"
        "$bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
        cat >"$bin/logdiff" <<END
        #!/usr/bin/env bash
        export LD_LIBRARY_PATH=$(printf %q "$libraries")\${LD_LIBRARY_PATH:+:\$LD_LIBRARY_PATH}
        exec $(printf %q "$bin/python") -I -m logdiff "\$@"
        END
        chmod +x "$bin/logdiff"

    - id: compare
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        LOGDIFF_COMMAND: ${{ inputs.command }}
        LOGDIFF_SETUP: ${{ inputs.setup }}
        LOGDIFF_BASE: ${{ inputs.base }}
        LOGDIFF_OLD: ${{ inputs.old }}
        LOGDIFF_NEW: ${{ inputs.new }}
        LOGDIFF_LOGS: ${{ inputs.logs }}
        LOGDIFF_CI: ${{ inputs.ci }}
        LOGDIFF_TOKEN: ${{ inputs.ci && inputs.token || '' }}
        LOGDIFF_OPTIONS: ${{ inputs.options }}
        LOGDIFF_SUMMARY: ${{ inputs.summary }}
      run: |
        logdiff="$RUNNER_TEMP/logdiff/bin/logdiff"
        folder=$(mktemp -d "$RUNNER_TEMP/logdiff-XXXXXX")
        report="$folder/report.md"
        echo "logs=$folder/logs" >>"$GITHUB_OUTPUT"
        options=()
        while read -r option; do
          if [[ $option ]]; then options+=("$option"); fi
        done <<<"$LOGDIFF_OPTIONS"

        if [[ $LOGDIFF_LOGS && ! $LOGDIFF_OLD$LOGDIFF_NEW ]]; then
          LOGDIFF_OLD=$LOGDIFF_LOGS/base-1.log LOGDIFF_NEW=$LOGDIFF_LOGS/new.log
          for kind in baseline:base rerun:new; do
            n=2
            while [[ -f $LOGDIFF_LOGS/${kind#*:}-$n.log ]]; do
              options+=("--${kind%:*}=$LOGDIFF_LOGS/${kind#*:}-$n.log")
              n=$((n + 1))
            done
          done
        fi

        status=0
        if [[ $LOGDIFF_COMMAND && ! $LOGDIFF_OLD$LOGDIFF_NEW$LOGDIFF_CI ]]; then
          if [[ ! $LOGDIFF_BASE$GITHUB_BASE_REF ]]; then
            echo "::error::logdiff: outside a pull request, set the input base"
            exit 2
          fi
          # The scripts get the job's libraries, and not the launcher's.
          export LOGDIFF_LIBRARIES="$LD_LIBRARY_PATH"
          start="set -e; LD_LIBRARY_PATH=\$LOGDIFF_LIBRARIES;"
          "$logdiff" review --base "${LOGDIFF_BASE:-origin/$GITHUB_BASE_REF}" --setup "${LOGDIFF_SETUP:+$start $LOGDIFF_SETUP}" \
            --keep-logs "$folder/logs" --also markdown "$report" "${options[@]}" -- "$start $LOGDIFF_COMMAND" || status=$?
        elif [[ ! $LOGDIFF_COMMAND$LOGDIFF_CI && $LOGDIFF_OLD && $LOGDIFF_NEW ]]; then
          "$logdiff" diff "${options[@]}" -- "$LOGDIFF_OLD" "$LOGDIFF_NEW" || (($? == 1)) || exit 2
          "$logdiff" diff "${options[@]}" --format markdown --output "$report" -- "$LOGDIFF_OLD" "$LOGDIFF_NEW" || status=$?
        elif [[ $LOGDIFF_CI && ! $LOGDIFF_COMMAND$LOGDIFF_OLD$LOGDIFF_NEW ]]; then
          GITHUB_TOKEN=$LOGDIFF_TOKEN "$logdiff" ci --base "$LOGDIFF_BASE" --also markdown "$report" "${options[@]}" \
            -- "$LOGDIFF_CI" || status=$?
          # A job without a baseline is named in the report, and must not keep the others from being posted.
          if ((status == 2)) && [[ -f $report ]]; then status=1; fi
        else
          echo "::error::logdiff: set either the input command, or both old and new, or logs, or ci"
          exit 2
        fi
        if ((status > 1)); then exit "$status"; fi

        echo "report=$report" >>"$GITHUB_OUTPUT"
        if ((status)); then echo changed=true; else echo changed=false; fi >>"$GITHUB_OUTPUT"
        if [[ $LOGDIFF_SUMMARY == true ]]; then cat "$report" >>"$GITHUB_STEP_SUMMARY"; fi

    - id: comment
      if: inputs.comment == 'true'
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        KEY: ${{ inputs.key }}
        REPORT: ${{ steps.compare.outputs.report }}
      run: |
        # A clean report replaces an earlier one, but is worth a new comment only if the branch's config made it clean.
        options=(--key "$KEY")
        if head -n 1 "$REPORT" | grep -q 'No changes' && ! grep -q "config hides" "$REPORT"; then
          options+=(--update-only)
        fi
        "$RUNNER_TEMP/logdiff/bin/logdiff" comment "${options[@]}" "$REPORT"

    - id: verdict
      if: inputs.fail-on-change == 'true' && steps.compare.outputs.changed == 'true'
      shell: bash
      run: |
        echo "::error::logdiff: the log changed"
        exit 1
