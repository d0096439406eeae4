name: ambit
description: Ask a site a question, check a saved login, or run a strategy, in a browser that stays on the sites you allow.

inputs:
  command:
    description: ask, probe or strategy.
    default: ask
  question:
    description: For ask, the question or the task.
  strategy:
    description: For strategy, a file in the repository or the name of a saved one.
  input:
    description: The strategy's input, as JSON or a file.
  dry-run:
    description: With true, the strategy stops before its commit step.
  site:
    description: The sites or directories to allow, one per line. The first is the start page.
  resource:
    description: Origins that pages may load scripts, styles and data from.
  allow:
    description: Permissions beyond reading, such as act.
  allow-write:
    description: Writes that need no approval, one per line. Any other write ends the run.
  secret:
    description: Protected values as NAME=VARIABLE, one per line. Set each variable in the step's env.
  model:
    description: provider/name. Set its key in the step's env.
  schema:
    description: A JSON Schema for the answer's data, as JSON or a file.
  request:
    description: Any other fields of the request, as JSON or a file.
  save:
    description: A directory for the run's screenshots, PDFs and downloads.
  profile:
    description: The name of a login profile on the service.
  state:
    description: A storageState file, which is read first and then refreshed.
  signed-in-url:
    description: The URL of a page used to check the login.
  signed-in-text:
    description: Text that the page shows only to a signed-in user.
  url:
    description: The URL of a deployed service. By default, a service runs inside the job.
  api-key:
    description: The API key for that service.

outputs:
  status:
    description: Such as completed, blocked or uncertain.
    value: ${{ steps.ambit.outputs.status }}
  reason:
    description: Such as answered, not_found or needs_reauth.
    value: ${{ steps.ambit.outputs.reason }}
  answer:
    description: The answer, if there is one. It is text from pages and models.
    value: ${{ steps.ambit.outputs.answer }}
  data:
    description: The run's data, as JSON.
    value: ${{ steps.ambit.outputs.data }}
  run:
    description: The run object, as JSON.
    value: ${{ steps.ambit.outputs.run }}

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v4
      with:
        node-version: 26
    - id: ambit
      shell: bash
      working-directory: ${{ github.action_path }}
      # Inputs are passed through the environment, so that the shell never interprets them.
      env:
        AMBIT_INPUTS: ${{ toJSON(inputs) }}
      run: exec node scripts/run.mjs scripts/action.ts
