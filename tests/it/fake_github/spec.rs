//! Holds requests against `@octokit/openapi` and `@octokit/graphql-schema`.

use std::collections::HashSet;
use std::process::Command;
use std::sync::{LazyLock, Mutex};

use axum::http::Method;
use serde_json::Value;

use crate::support::Output;

/// The `node_modules` folder that holds the packages.
static FOLDER: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("DOCMEND_TEST_SPECS").ok());
static PATHS: LazyLock<Option<Value>> = LazyLock::new(|| {
    let bytes = std::fs::read(format!("{}/@octokit/openapi/generated/api.github.com.json", FOLDER.as_ref()?)).unwrap();
    Some(serde_json::from_slice::<Value>(&bytes).unwrap()["paths"].take())
});
static SEEN: LazyLock<Mutex<HashSet<String>>> = LazyLock::new(Mutex::default);

pub fn violations(method: &Method, path: &str, body: &Value) -> Vec<String> {
    let (Some(folder), Some(paths)) = (&*FOLDER, &*PATHS) else { return Vec::new() };
    if let Some(query) = body["query"].as_str() {
        if !SEEN.lock().unwrap().insert(query.to_owned()) {
            return Vec::new();
        }
        let script = "import('@octokit/graphql-schema').then(({validate}) => validate(process.argv[1]).forEach((e) => console.log(e.message)))";
        return Output::of(Command::new("node").current_dir(folder).args(["-e", script, query]))
            .exits(0)
            .stdout
            .lines()
            .map(str::to_owned)
            .collect();
    }
    let operations =
        paths.as_object().unwrap().iter().filter(|(template, _)| fits(template, path.trim_start_matches("/api/v3")));
    let operations =
        operations.filter_map(|(template, item)| Some((template, item.get(method.as_str().to_lowercase())?)));
    let Some((_, operation)) = operations.min_by_key(|(template, _)| template.matches('{').count()) else {
        return vec![format!("{method} {path} is no operation")];
    };
    let schema = &operation["requestBody"]["content"]["application/json"]["schema"];
    if schema.is_null() || (body.is_null() && operation["requestBody"]["required"] != true) {
        return Vec::from_iter((!body.is_null()).then(|| format!("{method} {path} takes no body")));
    }
    let unknown = body.as_object().into_iter().flatten().filter(|(field, _)| schema["properties"][field].is_null());
    let validator = jsonschema::draft4::new(schema).unwrap();
    let errors = validator
        .iter_errors(body)
        .map(|error| error.to_string())
        .chain(unknown.map(|(field, _)| format!("unknown field {field}")));
    errors.map(|error| format!("{method} {path}: {error}")).collect()
}

fn fits(template: &str, path: &str) -> bool {
    // These may hold slashes.
    let is_open_ended =
        ["contents/{path}", "refs/{ref}", "branches/{branch}"].iter().any(|end| template.ends_with(end));
    let (wanted, given) = (template.split('/').count(), path.split('/').count());
    (wanted == given || (is_open_ended && wanted < given))
        && template.split('/').zip(path.split('/')).all(|(part, given)| part == given || part.starts_with('{'))
}
