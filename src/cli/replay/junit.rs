//! Replay results in the XML that CI servers read.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};

use super::results::FileResult;
use crate::cli::files;

/// A file that may be written without asking: a new one, or an earlier report.
pub struct Output<'a>(&'a Path);

impl<'a> Output<'a> {
    pub fn new(path: &'a Path, inputs: &[PathBuf]) -> anyhow::Result<Self> {
        files::ensure_safe_output(path, inputs)?;
        let mut first_byte = Vec::new();
        if path.is_file() {
            File::open(path)?.take(1).read_to_end(&mut first_byte)?;
        }
        let is_empty_or_xml = first_byte.is_empty() || first_byte == b"<";
        let is_jsonl =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jsonl"));
        ensure!(
            !is_jsonl && is_empty_or_xml,
            "--junit would write XML to {}. Name a file for it, such as results.xml",
            path.display()
        );
        Ok(Self(path))
    }

    pub fn write(&self, results: &[FileResult]) -> anyhow::Result<()> {
        fs::write(self.0, report(results))
            .with_context(|| format!("cannot write {}", self.0.display()))
    }

    /// Writes a report whose one test case is the error that stopped the whole command.
    pub fn write_error(&self, error: &anyhow::Error) -> anyhow::Result<()> {
        self.write(&[FileResult {
            name: "roshambo replay".into(),
            result: Err(anyhow!("{error:#}")),
            rewritten: false,
            duration: Duration::ZERO,
        }])
    }
}

fn report(results: &[FileResult]) -> String {
    let failures = results.iter().filter(|file| file.differs()).count();
    let errors = results.iter().filter(|file| file.result.is_err()).count();
    let counts = format!(r#"tests="{}" failures="{failures}" errors="{errors}""#, results.len());
    let cases: String = results.iter().map(test_case).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  \
         <testsuite name=\"roshambo replay\" {counts}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

fn test_case(file: &FileResult) -> String {
    let name = escape(&file.name);
    let remarks = escape(&file.remarks());
    let headline = remarks.lines().next().unwrap_or_default();
    let body = match &file.result {
        Err(_) => format!(r#"<error message="{headline}">{remarks}</error>"#),
        Ok(_) if file.differs() => {
            format!(r#"<failure message="{headline}">{remarks}</failure>"#)
        }
        Ok(_) if remarks.is_empty() => String::new(),
        Ok(_) => format!("<system-out>{remarks}</system-out>"),
    };
    let seconds = file.duration.as_secs_f64();
    format!(
        "    <testcase classname=\"replay\" name=\"{name}\" time=\"{seconds:.3}\">{body}</testcase>\n"
    )
}

/// `text` has no control codes left. U+FFFE and U+FFFF are replaced, since XML cannot hold them.
fn escape(text: &str) -> String {
    let text = text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}").replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
