"""The report and the exports of `check`."""
