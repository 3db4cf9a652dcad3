//! The real binary, in real git repositories, against fake servers on loopback.
//!
//! Ignored tests need programs that `.ci/run` installs; those in `measure` are run by hand.

mod action;
mod app;
mod audit;
mod bad_input;
mod branches;
mod cases;
mod commands;
mod describe;
mod fake_github;
mod fix;
mod fuzz;
mod git;
mod hook;
mod layers;
mod links;
mod llm;
mod load;
mod measure;
mod models;
mod moves;
mod other_files;
mod properties;
mod reference;
mod review;
mod settings;
mod support;
