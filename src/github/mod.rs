//! Reviews a pull request and applies its fixes: one implementation for the App and the Action.

mod apply;
mod auth;
mod check_run;
mod client;
mod command;
mod conversation;
mod drafts;
mod event;
mod hunks;
pub mod learn;
mod markdown;
mod marker;
mod plan;
mod pull;
mod review;

pub use auth::{App, Auth};
pub use check_run::pass;
pub use client::{ApiError, Client};
pub use command::obey;
pub use event::{Command, PullId, Task};
pub use review::{BadSettings, Outcome, Reviewer, Role, review};
