pub mod llm;
pub mod server;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// `DOCMEND_TEST_BINARY` lets the measurements use a release build.
pub fn binary() -> PathBuf {
    std::env::var_os("DOCMEND_TEST_BINARY").map_or(env!("CARGO_BIN_EXE_docmend").into(), PathBuf::from)
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A variable that `.ci/run` sets.
pub fn equipment(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("set {variable}; .ci/run shows how"))
}

/// A class with one method, whose tag and code name its parameter as given.
pub fn class(tag: &str, code: &str) -> String {
    format!(
        "class Pool {{\n    /**\n     * Raises the limit.\n     *\n     * @param {tag} how much\n     */\n    \
         void grow(int {code}) {{\n        limit += {code};\n    }}\n\n    int limit;\n}}\n"
    )
}

pub fn before() -> String {
    class("n", "n")
}

pub fn stale() -> String {
    class("n", "extra")
}

pub fn mended() -> String {
    class("extra", "extra")
}

#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub bytes: Vec<u8>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
            bytes: output.stdout,
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no `{text}` in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }

    /// Each finding as `path method rule...`.
    #[track_caller]
    pub fn findings(&self) -> Vec<String> {
        let describe = |finding: &Value| {
            let rules = finding["reasons"].as_array().unwrap().iter().map(|reason| &reason["rule"]);
            [&finding["path"], &finding["method"]]
                .into_iter()
                .chain(rules)
                .map(|text| text.as_str().unwrap())
                .collect::<Vec<_>>()
                .join(" ")
        };
        self.json()["findings"].as_array().unwrap().iter().map(describe).collect()
    }
}

/// A work tree with a home folder of its own, so that nothing of the machine's settings leaks in.
pub struct Repo {
    pub home: TempDir,
    pub root: PathBuf,
    pub env: Vec<(String, String)>,
}

impl Repo {
    pub fn new() -> Self {
        Self::init(&[])
    }

    pub fn init(options: &[&str]) -> Self {
        let home = TempDir::new().unwrap();
        let repo = Self { root: home.path().canonicalize().unwrap().join("work"), home, env: Vec::new() };
        std::fs::create_dir(&repo.root).unwrap();
        repo.git(&[&["init", "-q", "-b", "main"], options].concat());
        repo
    }

    /// With `old` committed as `Pool.java`, and `new` staged.
    pub fn staging(old: impl AsRef<[u8]>, new: impl AsRef<[u8]>) -> Self {
        let repo = Self::new();
        repo.commit("Pool.java", old);
        repo.stage("Pool.java", new);
        repo
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<str>) {
        self.env.push((name.to_owned(), value.as_ref().to_owned()));
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let search = std::env::var_os("PATH").unwrap();
        let search = [binary().parent().unwrap().to_owned()].into_iter().chain(std::env::split_paths(&search));
        let mut command = Command::new(program);
        command.current_dir(&self.root).stdin(Stdio::null()).env_clear().env("HOME", self.home.path());
        command.env("PATH", std::env::join_paths(search).unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "test").env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        command.envs(self.env.iter().cloned());
        command
    }

    /// Runs a line of shell, with docmend on PATH.
    pub fn sh(&self, line: &str) -> Output {
        Output::of(self.command("sh").args(["-c", line]))
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        Output::of(self.command("git").args(args)).exits(0).stdout
    }

    pub fn check(&self) -> Output {
        self.sh("docmend check --format json")
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn bytes(&self, path: impl AsRef<Path>) -> Vec<u8> {
        std::fs::read(self.root.join(path)).unwrap()
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        String::from_utf8(self.bytes(path)).unwrap()
    }

    pub fn stage(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        self.write(path, content);
        self.git(&["add", "-A"]);
    }

    /// Returns the commit's id.
    pub fn commit(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> String {
        self.stage(path, content);
        self.git(&["commit", "-q", "--no-verify", "--allow-empty", "-m", "change"]);
        self.git(&["rev-parse", "HEAD"]).trim().to_owned()
    }
}

/// Serves on a free port of loopback for as long as the tests run, and returns the address.
pub fn serve(router: axum::Router) -> String {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), router).await })
    });
    address
}

#[track_caller]
pub fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !is_done() {
        assert!(start.elapsed().as_secs() < 180, "gave up waiting until {what}");
        std::thread::sleep(std::time::Duration::from_millis(25));
    }
}

/// The page after its scripts have run in Chromium.
pub fn browse(url: &str) -> String {
    let profile = TempDir::new().unwrap();
    let is_root = Output::of(Command::new("id").arg("-u")).stdout.trim() == "0";
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    chromium.args(["--disable-component-update", "--disable-sync", "--virtual-time-budget=5000", "--dump-dom"]);
    chromium.arg(format!("--user-data-dir={}", profile.path().display())).args(is_root.then_some("--no-sandbox"));
    Output::of(chromium.arg(url)).exits(0).stdout
}
