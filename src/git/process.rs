//! One run of the `git` program.

use std::ffi::OsStr;
use std::io::Write;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

pub fn command(args: &[impl AsRef<OsStr>]) -> Command {
    let mut command = Command::new("git");
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // Some editors set these, and they would make `*.java` match nothing.
    for variable in ["GIT_LITERAL_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_GLOB_PATHSPECS"] {
        command.env_remove(variable);
    }
    command
}

pub struct Running {
    child: Child,
    name: String,
}

impl Running {
    pub fn start(mut command: Command) -> Result<Self> {
        let name = command.get_args().next().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { child: command.spawn().context("cannot run `git`; is it installed and on PATH?")?, name })
    }

    /// Returns what it printed.
    pub fn finish(mut self, input: &[u8]) -> Result<Vec<u8>> {
        let stdin = self.child.stdin.take().filter(|_| !input.is_empty());
        let output = std::thread::scope(|scope| {
            // git may answer at length before it has read all; and if it stops reading, its status says why.
            stdin.map(|mut stdin| scope.spawn(move || stdin.write_all(input)));
            self.child.wait_with_output()
        })?;
        ensure!(output.status.success(), "`git {}` failed: {}", self.name, output.stderr.trim().to_str_lossy());
        Ok(output.stdout)
    }
}
