//! A running `docmend serve`.

use std::process::Child;
use std::sync::LazyLock;

use hmac::{Hmac, KeyInit, Mac};
use serde_json::Value;

use super::{Repo, binary, wait_until};
use crate::fake_github::{APP_ID, FakeGithub, KEY};

pub const SECRET: &str = "webhook-secret-for-tests";
pub static HTTP: LazyLock<reqwest::blocking::Client> =
    LazyLock::new(|| reqwest::blocking::Client::builder().no_proxy().build().unwrap());

pub struct Server {
    pub process: Child,
    pub url: String,
    log: tempfile::NamedTempFile,
}

impl Server {
    pub fn start(repo: &Repo, github: &FakeGithub, args: &[&str]) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        let mut command = repo.command(binary());
        command
            .current_dir(repo.home.path())
            .args(["serve", "--listen", "127.0.0.1:0", "--api-url", &github.api])
            .args(args);
        command.env("DOCMEND_APP_ID", APP_ID).env("DOCMEND_PRIVATE_KEY", &KEY.0).env("DOCMEND_WEBHOOK_SECRET", SECRET);
        let mut server =
            Self { process: command.stderr(log.reopen().unwrap()).spawn().unwrap(), url: String::new(), log };
        // A library may log first, as the database's does about a slow statement.
        let address = |log: String| {
            let mut events = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
            events.find_map(|event| event["fields"]["address"].as_str().map(str::to_owned))
        };
        wait_until("the server listens", || {
            assert!(server.process.try_wait().unwrap().is_none(), "{}", server.log());
            address(server.log()).is_some()
        });
        server.url = format!("http://{}", address(server.log()).unwrap());
        server
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }

    pub fn get(&self, path: &str) -> String {
        HTTP.get(format!("{}{path}", self.url)).send().unwrap().error_for_status().unwrap().text().unwrap()
    }

    pub fn deliver(&self, event: &str, payload: &Value) -> u16 {
        deliver(&self.url, event, payload).unwrap()
    }

    pub fn wait_until_idle(&self) {
        let is_empty = |metrics: &str, state: &str| metrics.contains(&format!("docmend_queue{{state=\"{state}\"}} 0"));
        wait_until("the queue is empty", || {
            Some(self.get("/metrics"))
                .is_some_and(|metrics| is_empty(&metrics, "waiting") && is_empty(&metrics, "running"))
        });
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Sends a signed webhook, and returns the status.
pub fn deliver(url: &str, event: &str, payload: &Value) -> reqwest::Result<u16> {
    let body = payload.to_string();
    let signature = hex::encode(
        Hmac::<sha2::Sha256>::new_from_slice(SECRET.as_bytes()).unwrap().chain_update(&body).finalize().into_bytes(),
    );
    let request = HTTP
        .post(format!("{url}/webhook"))
        .header("x-github-event", event)
        .header("x-github-delivery", &signature[..16]);
    Ok(request.header("x-hub-signature-256", format!("sha256={signature}")).body(body).send()?.status().as_u16())
}
