//! docmend keeps Javadoc true. `docs/architecture.md` shows how these modules fit together.

pub mod assure;
pub mod cli;
pub mod detect;
pub mod diff;
pub mod engine;
pub mod examples;
pub mod finding;
pub mod fix;
pub mod git;
pub mod history;
pub mod java;
pub mod javadoc;
pub mod jsonl;
pub mod models;
pub mod propose;
pub mod rank;
pub mod report;
pub mod request;
pub mod settings;
pub mod storage;
pub mod suggest;
pub mod text;
pub mod train;
pub mod words;
