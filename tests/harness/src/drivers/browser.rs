//! Runs a job through WebGL, in the one headless Chromium that all tests share.
//!
//! The page in `webgl/` posts the result of each job to a server on the loopback interface, and gets the next job as
//! the answer.

use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use tempfile::TempDir;
use tiny_http::{Header, Request, Response, Server};

use super::TIME_LIMIT;
use crate::job::{Job, Outcome};

const PAGE: &str = "<!doctype html><script type=module src=runner.js></script>";
const RUNNER: &str = include_str!("../../webgl/runner.js");

const FLAGS: [&str; 9] = [
    "--headless",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
];

static BROWSER: Mutex<Option<Browser>> = Mutex::new(None);

struct Browser {
    server: Server,
    process: Child,
    /// The page's latest post, which waits for a job.
    waiting: Option<Request>,
    _profile: TempDir,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Reply {
    Outcome(Outcome),
    Error(String),
}

pub fn run(job: &Job) -> Result<Outcome> {
    let mut shared = BROWSER.lock().unwrap_or_else(PoisonError::into_inner);
    // A browser that fails is dropped, and the next job starts another.
    let mut browser = shared.take().map_or_else(Browser::start, Ok)?;
    let reply = browser.exchange(job)?;
    *shared = Some(browser);
    match reply {
        Reply::Outcome(outcome) => Ok(outcome),
        Reply::Error(message) => bail!("Chromium: {message}"),
    }
}

pub fn close() {
    BROWSER.lock().unwrap_or_else(PoisonError::into_inner).take();
}

impl Browser {
    fn start() -> Result<Self> {
        let (server, profile) = (Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?, tempfile::tempdir()?);
        let process = Command::new("chromium")
            .args(FLAGS)
            .args(is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .arg(format!("http://{}/", server.server_addr()))
            // These lead to the tests' Mesa, and Chromium brings a driver of its own.
            .env_remove("LD_LIBRARY_PATH")
            .env_remove("VK_DRIVER_FILES")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start chromium")?;
        let mut browser = Self { server, process, waiting: None, _profile: profile };
        browser.await_post()?;
        Ok(browser)
    }

    fn exchange(&mut self, job: &Job) -> Result<Reply> {
        self.waiting
            .take()
            .context("the page is not waiting")?
            .respond(Response::from_data(serde_json::to_vec(job)?))?;
        Ok(serde_json::from_slice(&self.await_post()?)?)
    }

    /// Serves the page's files until it posts, and returns what it posted.
    fn await_post(&mut self) -> Result<Vec<u8>> {
        loop {
            let mut request = self.server.recv_timeout(TIME_LIMIT)?.context("Chromium gave no answer")?;
            let (content, media_type) = match request.url() {
                "/next" => {
                    let mut body = Vec::new();
                    Read::read_to_end(request.as_reader(), &mut body)?;
                    self.waiting = Some(request);
                    return Ok(body);
                }
                "/runner.js" => (RUNNER, "text/javascript"),
                _ => (PAGE, "text/html"),
            };
            let header = Header::from_bytes("Content-Type", media_type).expect("the header is ASCII");
            request.respond(Response::from_data(content).with_header(header))?;
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Either fails only if it has ended already.
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// Chromium's sandbox does not start for root.
fn is_root() -> bool {
    cfg!(unix) && Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout == b"0\n")
}
