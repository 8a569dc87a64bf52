//! The HTML report, as a real browser reads it.

use std::process::Command;

use super::{Scratch, lanecraft, read};
use crate::support::{project, run};

/// The page's elements after Chromium has parsed it and run whatever it would run.
fn rendered(scratch: &Scratch, page: &str) -> String {
    let profile = format!("--user-data-dir={}", scratch.path("profile"));
    let offline = [
        "--disable-background-networking",
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ];
    let mut browser = Command::new("chromium");
    browser
        .args(["--headless", "--no-sandbox", "--disable-gpu", "--dump-dom", &profile])
        .args(offline);
    run(browser.arg(format!("file://{page}")), "").succeeds()
}

#[test]
fn a_failed_run_is_reported_and_its_text_stays_text() {
    let scratch = Scratch::new();
    let markup = "</pre><img src=x><script>document.title='ran'</script>";
    let payload = read(project(super::MATMUL))
        .replace("linalg.matmul", &format!("linalg.matmul {{note = \"{markup}\"}}"));
    let script =
        format!("payload.match_op(\"linalg.matmul\").tile([4]); // {markup}\nthrow \"{markup}\";");
    let (script, page) = (scratch.file("<b>.rhai", script), scratch.path("report.html"));
    lanecraft(&["run", &script, "-", "--report", &page], &payload).fails_with(1, markup);
    let dom = rendered(&scratch, &page);
    assert!(!dom.contains("<img") && !dom.contains("<script") && !dom.contains("<b>.rhai"));
    let escaped = html_escape::encode_text(markup);
    let parts = [
        "class=\"failed\"",
        "<b>1. tile</b>",
        "class=\"added\"",
        "scf.for ? trips, step 4",
        "_mlir_ciface_matmul",
        &escaped,
    ];
    for part in parts {
        assert!(dom.contains(part), "no `{part}` in {dom}");
    }
}

#[test]
fn a_payload_that_cannot_be_read_is_reported_too() {
    let scratch = Scratch::new();
    let page = scratch.path("report.html");
    lanecraft(&["run", "examples/scripts/axpy.rhai", "-", "--report", &page], "nonsense")
        .fails_with(1, "nonsense");
    assert!(read(&page).contains("<pre id=\"error\">"));
}
