name: docmend
description: Finds the Javadoc that a pull request made wrong, and suggests the fix.
branding:
  icon: edit-3
  color: blue

inputs:
  token:
    description: A token that can write pull requests.
    default: ${{ github.token }}
  fail-on:
    description: Which findings fail the job, of never, certain and likely.
    default: never
  sensitivity:
    description: One of quiet, normal, thorough and exhaustive. By default the base branch's .docmend.toml decides.
  commands:
    description: Set to true if a second workflow answers /docmend apply.
    default: "false"
  sarif:
    description: A file to write the findings to as SARIF.
  llm-url:
    description: The base of an LLM's API. Without it, no code leaves the runner.
  llm-model:
    description: The LLM's name.
  llm-key:
    description: The LLM's key, from a secret.

outputs:
  findings:
    description: How many comments are stale.
    value: ${{ steps.review.outputs.findings }}
  certain:
    description: How many of them are certain.
    value: ${{ steps.review.outputs.certain }}
  likely:
    description: How many of them are likely.
    value: ${{ steps.review.outputs.likely }}

runs:
  using: composite
  steps:
    - id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
      env:
        RELEASES: ${{ github.server_url }}/${{ github.action_repository || github.repository }}/releases/download
    - id: review
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"
      env:
        DOCMEND_BINARY: ${{ steps.install.outputs.binary }}
        GITHUB_TOKEN: ${{ inputs.token }}
        FAIL_ON: ${{ inputs.fail-on }}
        SENSITIVITY: ${{ inputs.sensitivity }}
        SARIF: ${{ inputs.sarif }}
        DOCMEND_COMMANDS: ${{ inputs.commands }}
        DOCMEND_LLM_URL: ${{ inputs.llm-url }}
        DOCMEND_LLM_MODEL: ${{ inputs.llm-model }}
        DOCMEND_LLM_KEY: ${{ inputs.llm-key }}
