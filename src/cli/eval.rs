//! `docmend eval`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde_json::Value;

use super::Exit;
use crate::describe::Documented;
use crate::engine::{Engine, Gate, Patience};
use crate::eval::predictions::{self, Prediction};
use crate::eval::{Table, gates, plot, rankers, replay, summaries};
use crate::git::{HistoryRange, Repository, SHALLOW};
use crate::request::Request;
use crate::settings::Overrides;
use crate::{jsonl, suggest};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("mode").args(["field", "predictions", "rankers", "gates", "replay", "summaries"]))]
pub struct Args {
    /// Updates with old_comment and new_comment, one object a line. With --replay or --summaries: repositories [default: this one]
    #[arg(required_unless_present_any = ["replay", "summaries"])]
    inputs: Vec<PathBuf>,
    /// Score this field of each update [default: docmend's own update, or without code every other text field]
    #[arg(long, value_name = "NAME")]
    field: Vec<String>,
    /// Score what `suggest` wrote to this file
    #[arg(long, value_name = "FILE")]
    predictions: Option<PathBuf>,
    /// Compare the rankers
    #[arg(long)]
    rankers: bool,
    /// Compare CF, Test-NMT, QAcom and docmend's confidence as gates
    #[arg(long)]
    gates: bool,
    /// Measure `describe` with a tenth of the summaries hidden
    #[arg(long)]
    summaries: bool,
    /// Replay history with the old Javadoc put back
    #[arg(long)]
    replay: bool,
    /// How many commits that changed Java to replay
    #[arg(long, value_name = "N", default_value_t = 2000, requires = "replay")]
    commits: usize,
    /// Write the replay's precision-recall plot to this SVG file
    #[arg(long, value_name = "FILE", requires = "replay")]
    plot: Option<PathBuf>,
    /// Write each replayed method with its finding to this file, one object a line
    #[arg(long, value_name = "FILE", requires = "replay")]
    details: Option<PathBuf>,
    #[arg(long, value_parser = ["text", "json"], default_value = "text")]
    format: String,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(args: &Args) -> Result<Exit> {
    let folders = if args.inputs.is_empty() { vec![PathBuf::from(".")] } else { args.inputs.clone() };
    let repositories = || folders.iter().map(|folder| Repository::discover(folder)).collect::<Result<Vec<_>>>();
    let tables = if args.replay {
        vec![replay_all(args, &repositories()?)?]
    } else if args.summaries {
        let engine = super::standalone_engine(&args.overrides)?;
        let measure = |repository: &Repository| {
            let files = repository.files_at(&repository.commit_id("HEAD")?)?;
            summaries::table(engine.models.ensum()?, &Documented::committed(repository, &files)?)
        };
        repositories()?.iter().map(measure).collect::<Result<_>>()?
    } else {
        let engine = super::standalone_engine(&args.overrides)?;
        let tables = args.inputs.iter().map(|file| score_updates(args, &engine, file)).collect::<Result<Vec<_>>>()?;
        engine.notes().iter().for_each(|note| anstream::eprintln!("note: {}", crate::report::printable(note)));
        tables.into_iter().flatten().collect()
    };
    let mut out = std::io::stdout();
    match args.format.as_str() {
        "json" => writeln!(out, "{:#}", tables.iter().map(Table::to_json).collect::<Value>())?,
        _ => tables.iter().try_for_each(|table| writeln!(out, "{table}"))?,
    }
    Ok(Exit::Clean)
}

fn replay_all(args: &Args, repositories: &[Repository]) -> Result<Table> {
    let range = HistoryRange { max_commits: Some(args.commits), ..HistoryRange::default() };
    let run = |gate: Option<Gate>| {
        let mut all = Vec::new();
        for repository in repositories {
            let engine = super::engine_for(repository, &args.overrides, Patience::Batch)?;
            all.extend(replay::replay(&Engine { gate: gate.unwrap_or(engine.gate), ..engine }, repository, &range)?);
        }
        anyhow::Ok(all)
    };
    let replayed = run(None)?;
    for repository in repositories.iter().filter(|repository| repository.is_shallow) {
        anstream::eprintln!("note: {}: {SHALLOW}", repository.root.display());
    }
    if let Some(path) = &args.plot {
        let open = run(Some(Gate::OPEN))?;
        let curve: Vec<_> = (0..=100).map(|step| replay::recall_and_precision(&open, step as f32 / 100.0)).collect();
        let plot = plot::precision_recall(&curve, replay::recall_and_precision(&replayed, 0.0));
        std::fs::write(path, plot).with_context(|| format!("cannot write {}", path.display()))?;
    }
    if let Some(path) = &args.details {
        jsonl::write(
            std::fs::File::create(path).with_context(|| format!("cannot write {}", path.display()))?,
            &replayed,
        )?;
    }
    Ok(replay::table(&replayed))
}

fn score_updates(args: &Args, engine: &Engine, file: &Path) -> Result<Vec<Table>> {
    let rows: Vec<Value> = jsonl::read(file)?;
    ensure!(!rows.is_empty(), "{} holds no updates", file.display());
    let text = |at: usize, row: &Value, field: &str| {
        row[field].as_str().map(str::to_owned).with_context(|| format!("row {} has no text `{field}`", at + 1))
    };
    (0..rows.len()).try_for_each(|at| text(at, &rows[at], "new_comment").map(drop))?;
    let requests = || {
        rows.iter()
            .map(|row| serde_json::from_value(row.clone()))
            .collect::<Result<Vec<Request>, _>>()
            .with_context(|| format!("{} is not valid", file.display()))
    };
    let table = |title: &str, outputs: &[Value], field: &str| {
        let prediction = |(at, (row, output)): (usize, (&Value, &Value))| {
            let code = text(at, row, "old_code").ok().zip(text(at, row, "new_code").ok()).map(Into::into);
            let (old, answer) = (text(at, row, "old_comment")?, text(at, row, "new_comment")?);
            Ok(Prediction {
                old,
                answer,
                predicted: text(at, output, field)?,
                code,
                is_shown: output["shown"].as_bool(),
            })
        };
        predictions::table(
            title,
            &rows.iter().zip(outputs).enumerate().map(prediction).collect::<Result<Vec<_>>>()?,
            engine.models.encoder()?,
        )
    };

    let others =
        rows[0].as_object().into_iter().flatten().filter(|(name, value)| {
            value.is_string() && !["id", "old_comment", "new_comment"].contains(&name.as_str())
        });
    let fields = if args.field.is_empty() && rows[0].get("old_code").is_none() {
        others.map(|(name, _)| name.clone()).collect()
    } else {
        args.field.clone()
    };
    if args.rankers {
        Ok(vec![rankers::table(engine, &requests()?)?])
    } else if args.gates {
        Ok(vec![gates::table(engine, &requests()?)?])
    } else if let Some(path) = &args.predictions {
        // Rows that share an id, or have none, take its predictions in order.
        let mut by_id = jsonl::read::<Value>(path)?.into_iter().rev().into_group_map_by(|output| output["id"].clone());
        let find = |row: &Value| {
            by_id
                .get_mut(&row["id"])
                .and_then(Vec::pop)
                .with_context(|| format!("{} has no prediction for the id {}", path.display(), row["id"]))
        };
        Ok(vec![table(&path.display().to_string(), &rows.iter().map(find).collect::<Result<Vec<_>>>()?, "comment")?])
    } else if fields.is_empty() {
        let outputs =
            engine.for_each(&requests()?, |request| Ok(serde_json::to_value(suggest::respond(engine, request)?)?))?;
        Ok(vec![table("docmend", &outputs, "comment")?])
    } else {
        fields.iter().map(|field| table(field, &rows, field)).collect()
    }
}
