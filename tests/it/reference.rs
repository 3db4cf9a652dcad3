//! The generated docs. `DOCMEND_TEST_UPDATE=1 cargo test reference` writes them again.

use clap::CommandFactory;
use docmend::rule::Rule;
use itertools::Itertools;
use strum::IntoEnumIterator;

use crate::cases::Case;
use crate::support::{Repo, project};

const MARK: &str = "<!-- Generated from here on by tests/it/reference.rs. -->\n";

#[track_caller]
fn assert_current(path: &str, generated: &str) {
    let stored = std::fs::read_to_string(project(path)).unwrap_or_default();
    let wanted =
        stored.split_once(MARK).map_or(generated.to_owned(), |(written, _)| format!("{written}{MARK}{generated}"));
    if std::env::var_os("DOCMEND_TEST_UPDATE").is_some() {
        std::fs::write(project(path), wanted).unwrap();
    } else {
        assert!(stored == wanted, "{path} has drifted; run `DOCMEND_TEST_UPDATE=1 cargo test reference`");
    }
}

#[test]
fn the_commands_page_is_current() {
    let row = |arg: &clap::Arg| {
        let value = arg
            .get_value_names()
            .filter(|_| arg.get_action().takes_values() && !arg.is_require_equals_set())
            .map(|names| names[0].to_string());
        let choices = arg
            .get_possible_values()
            .iter()
            .map(|choice| choice.get_name().to_owned())
            .filter(|_| value.is_some() && !arg.is_hide_possible_values_set())
            .join(", ");
        let default = arg
            .get_default_values()
            .first()
            .filter(|_| value.is_some())
            .map(|default| format!(" [default: {}]", default.to_string_lossy()));
        let name = arg.get_long().map(|long| format!("--{long}")).into_iter().chain(value).join(" ");
        let help = [arg.get_help().map_or_default(ToString::to_string), choices]
            .into_iter()
            .filter(|text| !text.is_empty())
            .join(": ");
        let variable = arg.get_env().map_or_default(|name| format!("`{}`", name.to_string_lossy()));
        format!("| `{name}` | {help}{} | {variable} |\n", default.unwrap_or_default())
    };
    let table = |rows: String| {
        if rows.is_empty() { rows } else { format!("\n| Argument | Meaning | Variable |\n|---|---|---|\n{rows}") }
    };
    let mut cli = docmend::cli::Cli::command().disable_help_subcommand(true);
    cli.build();
    let is_shared = |arg: &&clap::Arg| arg.get_help_heading().is_some();
    let section = |name: String, command: &clap::Command| {
        let own = command.get_arguments().filter(|arg| !is_shared(arg) && arg.get_id() != "help");
        format!("\n## `docmend {name}`\n\n{}.\n{}", command.get_about().unwrap(), table(own.map(row).collect()))
    };
    let mut page = format!(
        "\n## Settings as flags\n{}",
        table(cli.find_subcommand("check").unwrap().get_arguments().filter(is_shared).map(row).collect())
    );
    for command in cli.get_subcommands() {
        page += &section(command.get_name().to_owned(), command);
        page.extend(
            command
                .get_subcommands()
                .map(|inner| section(format!("{} {}", command.get_name(), inner.get_name()), inner)),
        );
    }
    assert_current("docs/commands.md", &page);
}

#[test]
fn every_rule_has_an_example_that_it_reports() {
    let cases = Case::all_in("rules.cases");
    let section = |rule: Rule| {
        let heading = format!("\n## `{rule}`\n\n{}\n", rule.summary());
        let Some(case) = cases.iter().find(|case| case.title == rule.to_string()) else {
            assert!([Rule::LlmDoubt, Rule::CommentMissing].contains(&rule), "{rule} has no example");
            return heading;
        };
        let [before, after, _] = case.versions();
        let lines = [&before, &after].map(|text| text.lines().collect_vec());
        let change = docmend::diff::interleave(&lines[0], &lines[1])
            .into_iter()
            .map(|(op, line)| format!("{}{line}", op.sign()).trim_end().to_owned())
            .join("\n");
        let printed = Repo::staging(before.replace("Sample", "Pool"), after.replace("Sample", "Pool"))
            .sh("docmend check")
            .says(&format!("[{rule}]"))
            .stdout;
        format!(
            "{heading}\n```diff\n{}\n```\n\n```text\n{}\n```\n",
            change.replace("Sample", "Pool"),
            printed.split("\n\nFound").next().unwrap()
        )
    };
    assert_current("docs/rules.md", &Rule::iter().map(section).join(""));
}

#[test]
fn the_schema_is_current_and_the_other_artifacts_name_every_flag() {
    let repo = Repo::new();
    assert_current("docmend.schema.json", &repo.sh("docmend generate schema").exits(0).stdout);
    repo.sh("docmend generate man").exits(0).says("write\\-baseline");
    repo.sh("docmend generate completions bash").exits(0).says("--write-baseline");
}
