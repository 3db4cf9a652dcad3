//! `docmend doctor`

use std::path::PathBuf;

use anstream::println;
use anyhow::{Context, Result, anyhow, ensure};

use super::Exit;
use crate::engine::{Engine, Patience};
use crate::examples::{Learned, store};
use crate::git::{Hook, Repository};
use crate::report::printable;
use crate::request::Request;
use crate::settings::{self, LlmSettings, Overrides, Settings, UserFile};
use crate::words::counted;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(args: &Args) -> Result<Exit> {
    let mut is_well = true;
    let mut tell = |subject: &str, verdict: Result<String>| {
        is_well &= verdict.is_ok();
        let (mark, text) = verdict.map_or_else(|error| ("FAIL", format!("{error:#}")), |text| ("ok", text));
        println!("{mark:<5}{subject}: {}", text.lines().map(printable).collect::<Vec<_>>().join("\n     "));
    };
    let repository = super::current_repository()?;
    tell("hook", hook(&repository));
    match Settings::load(&args.overrides, &repository.root) {
        Err(error) => tell("settings", Err(error)),
        Ok(settings) => {
            let files = [Some(repository.root.join(settings::REPOSITORY_FILE)), settings::user_file_path()];
            let read: Vec<_> =
                files.iter().flatten().filter(|path| path.exists()).map(|path| path.display().to_string()).collect();
            let read = if read.is_empty() { "the defaults".to_owned() } else { read.join(" and ") };
            let missing = std::env::var_os("DOCMEND_CONFIG").map(PathBuf::from).filter(|path| !path.exists());
            let missing = missing.map(|path| anyhow!("DOCMEND_CONFIG names {}, which does not exist", path.display()));
            tell("settings", missing.map_or(Ok(read), Err));
            let endpoint = settings.llm.clone();
            let engine = Engine::new(settings, Patience::Interactive, Learned::NOTHING);
            tell("models", models(&engine));
            tell("LLM", llm(&engine, endpoint, &args.overrides));
            let learned = store::read(&store::path_in(&repository)).map(|store| store.examples.len());
            tell(
                "examples",
                learned.map(|count| {
                    format!("{} for an LLM; `docmend learn` collects them", counted(count, "learned example"))
                }),
            );
        }
    }
    Ok(Exit::blocking_if(!is_well))
}

fn hook(repository: &Repository) -> Result<String> {
    let hook = Hook::of(repository)?;
    ensure!(hook.is_active(), "a commit does not run docmend; run `docmend install`");
    if let Some(program) = hook.program().filter(|program| hook.is_ours() && !program.exists()) {
        let is_on_path = std::process::Command::new("docmend").arg("--version").output().is_ok();
        ensure!(is_on_path, "the hook runs {}, which is gone; run `docmend install`", program.display());
    }
    #[cfg(unix)]
    {
        let mode = hook.path.metadata().map_or(0, |file| std::os::unix::fs::PermissionsExt::mode(&file.permissions()));
        ensure!(
            mode & 0o100 != 0,
            "{} is missing or not executable, so git does not run it; install the hook again",
            hook.path.display()
        );
    }
    Ok(format!("{} runs docmend", hook.path.display()))
}

fn models(engine: &Engine) -> Result<String> {
    let [old_code, new_code] = ["int", "long"].map(|ty| format!("{ty} size() {{ return size; }}"));
    let request =
        Request { old_code, new_code, old_comment: "@return the size as an int".to_owned(), ..Request::default() };
    let works = || {
        engine.models.detector().and(engine.models.ensum())?;
        request.with_subject(|subject| {
            crate::rank::rank(&engine.models, subject, &[])
                .and(engine.examples.nearest(&engine.models, subject))
                .map(drop)
        })
    };
    works().context("mend or remove the setting under `[models]`, or its DOCMEND_ variable")?;
    Ok("they load and rank".to_owned())
}

fn llm(engine: &Engine, endpoint: Option<LlmSettings>, overrides: &Overrides) -> Result<String> {
    let Some((llm, endpoint)) = engine.llm.as_ref().zip(endpoint) else {
        let is_withheld = !overrides.llm.offline && UserFile::load()?.llm.url.is_some();
        return Ok(match is_withheld {
            true => "not enabled for this repository; to send its code, add its folder to `repositories` under `[llm]`",
            false => "none, so code stays on this machine",
        }
        .to_owned());
    };
    let (key, unset) = (&endpoint.key_variable, if endpoint.key.is_none() { ", which is not set" } else { "" });
    llm.probe()
        .with_context(|| format!("{endpoint:?} does not work; check the URL, the model's name and {key}{unset}"))?;
    Ok(format!("{endpoint:?} answers"))
}
