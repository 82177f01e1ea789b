# Copy to .github/workflows/ in a private repository that students can't read. It needs:
#   biasvar_grader-*.whl   from the kit
#   rubric.toml            with any extra checks that it names
#   submissions/           or a zip from the LMS, named when the run is started
#   GRADER_SEED            a secret: a large random whole number
name: Grade the class
on:
  workflow_dispatch:
    inputs:
      source:
        description: The folder or zip of submissions
        default: submissions
      roster:
        description: A CSV of the class (optional)
      gradebook:
        description: The gradebook or grading worksheet, as exported, to fill in (optional)
      assignment:
        description: The title or id of its column, if it has several (optional)
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - name: Refuse to publish grades
        if: ${{ !github.event.repository.private }}
        run: echo "::error::The log and the results name students, so the repository must be private." && exit 1
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install ./biasvar_grader-*.whl
      - name: Grade
        env:
          SEED: ${{ secrets.GRADER_SEED }}
          SOURCE: ${{ inputs.source }}
          ROSTER: ${{ inputs.roster }}
          GRADEBOOK: ${{ inputs.gradebook }}
          ASSIGNMENT: ${{ inputs.assignment }}
        run: >-
          grader class "$SOURCE" --out results --rubric rubric.toml --require-confinement
          --seed "${SEED:?Set the secret GRADER_SEED}"
          ${ROSTER:+--roster "$ROSTER"} ${GRADEBOOK:+--gradebook "$GRADEBOOK"}
          ${ASSIGNMENT:+--assignment "$ASSIGNMENT"}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results
          path: results
          retention-days: 14
