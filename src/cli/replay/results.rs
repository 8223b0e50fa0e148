//! The result of replaying each file, and their summary.

use std::time::Duration;

use crate::cli::output::{BAD, BOLD, CHECK_FAILED, COULD_NOT_RUN};
use crate::notation::printable;
use crate::session::{Detail, FileReport};

pub struct FileResult {
    pub name: String,
    pub result: anyhow::Result<FileReport>,
    /// Whether `--bless` replaced the file.
    pub rewritten: bool,
    pub detail: Detail,
    pub duration: Duration,
}

impl FileResult {
    pub fn differs(&self) -> bool {
        self.result.as_ref().is_ok_and(|report| !report.has_passed())
    }

    /// The lines to print for this file. Empty if it passed with nothing to remark on.
    pub fn remarks(&self) -> String {
        let name = &self.name;
        match &self.result {
            Ok(report) if self.rewritten => {
                format!("{}{name}: outputs rewritten\n", report.remarks(name, self.detail))
            }
            Ok(report) => report.remarks(name, self.detail),
            Err(error) => {
                format!("{name}: cannot be replayed: {}\n", printable(&format!("{error:#}")))
            }
        }
    }
}

/// Returns the summary line and the exit code.
pub fn summarise(results: &[FileResult]) -> (String, u8) {
    let reports: Vec<&FileReport> =
        results.iter().filter_map(|file| file.result.as_ref().ok()).collect();
    let could_not_run = results.len() - reports.len();
    let failed = results.iter().filter(|file| file.differs()).count();
    let rewritten = results.iter().filter(|file| file.rewritten).count();
    let same = reports.len() - failed - rewritten;
    // These are among the failed ones.
    let checking_nothing = reports
        .iter()
        .filter(|report| report.has_checked_nothing() && !report.has_faults())
        .count();

    let different = reports.iter().filter(|report| report.differences.count > 0).count();

    let mut counts = format!("{same} same");
    for (count, label) in [
        (rewritten, "rewritten"),
        (different, "different"),
        (failed - checking_nothing - different, "failed"),
        (checking_nothing, "checking nothing"),
        (could_not_run, "could not run"),
    ] {
        if count > 0 {
            counts += &format!(", {count} {label}");
        }
    }
    let code = if could_not_run > 0 {
        COULD_NOT_RUN
    } else if failed > 0 {
        CHECK_FAILED
    } else {
        0
    };
    let style = if code == 0 { BOLD } else { BAD };
    let inputs: u64 = reports.iter().map(|report| report.inputs).sum();
    let expectations: u64 = reports.iter().map(|report| report.expectations).sum();
    let line = format!("{style}{counts}{style:#} (inputs: {inputs}, expectations: {expectations})");
    (line, code)
}
