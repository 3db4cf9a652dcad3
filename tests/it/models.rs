use docmend::models::Models;
use docmend::rank;
use docmend::request::Request;
use docmend::settings::ModelOptions;

use crate::support::{equipment, project};

fn starters() -> Vec<Request> {
    docmend::jsonl::read(&project("models/starter-examples.jsonl")).unwrap()
}

/// Training never saw these, so a change to a feature's name or hash that the models were not trained with fails here.
#[test]
fn the_built_in_models_fit_the_features() {
    let models = Models::default();
    let is_right = |request: &&Request| {
        request.with_subject(|subject| {
            request.is_answer(
                &rank::rank(&models, subject, &[]).unwrap().first().map(|best| best.text.clone()).unwrap_or_default(),
            )
        })
    };
    let right = starters().iter().filter(is_right).count();
    assert!(right >= 5, "only {right} are right");
}

#[test]
fn all_weights_stay_under_8_mb() {
    let files = std::fs::read_dir(project("models")).unwrap().map(|entry| entry.unwrap().path());
    let weights = files.filter(|path| path.extension().is_some_and(|end| end == "onnx" || end == "tsv"));
    assert!((1_000_000..8_000_000).contains(&weights.map(|path| path.metadata().unwrap().len()).sum::<u64>()));
}

#[test]
#[ignore = "needs ONNX Runtime"]
fn rten_and_ort_give_the_same_ranking() {
    let ort = Models::new(ModelOptions {
        onnx_runtime: Some(equipment("DOCMEND_TEST_ONNX_RUNTIME").into()),
        ..ModelOptions::default()
    });
    assert!(matches!(ort.cuprank().unwrap(), docmend::network::Network::Ort(_)));
    let rten = Models::default();
    for request in starters() {
        let given = Vec::from_iter(request.new_comment.clone());
        let [ours, theirs] =
            [&rten, &ort].map(|models| request.with_subject(|subject| rank::rank(models, subject, &given).unwrap()));
        assert!(ours.iter().map(|ranked| &ranked.text).eq(theirs.iter().map(|ranked| &ranked.text)));
        assert!(ours.iter().zip(&theirs).all(|(a, b)| (a.confidence - b.confidence).abs() < 1e-3));
    }
}
