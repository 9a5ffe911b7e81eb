"""The report of one or more runs: `report.json`, the page, tables, figures and the terminal's summary."""

from kspeech.evals.analysis.findings import Report
from kspeech.evals.report.terminal import print_report
from kspeech.evals.report.writing import require_report_folder, write_report

__all__ = ["Report", "print_report", "require_report_folder", "write_report"]
