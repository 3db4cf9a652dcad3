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
            request
                .is_answer(&rank::rank(&models, subject, &[]).unwrap().first().map_or_default(|best| best.text.clone()))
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
        let given = [request.new_comment.clone().unwrap(), format!("{} in all cases", request.old_comment)];
        let [ours, theirs] =
            [&rten, &ort].map(|models| request.with_subject(|subject| rank::rank(models, subject, &given).unwrap()));
        assert!(ours.iter().map(|ranked| &ranked.text).eq(theirs.iter().map(|ranked| &ranked.text)));
        assert!(ours.iter().zip(&theirs).all(|(a, b)| (a.confidence - b.confidence).abs() < 1e-3));
    }
}

#[test]
fn the_neural_editor_writes_edits_and_prefers_those_that_the_code_calls_for() {
    let models = Models::default();
    let [old_code, new_code] = ["List<Order> getOpenOrders()", "List<Invoice> getOpenInvoices()"]
        .map(|header| format!("{header} {{ return open; }}"));
    let request = Request {
        old_code,
        new_code,
        old_comment: "Returns the open orders of this shop.".into(),
        ..Request::default()
    };
    request.with_subject(|subject| {
        let reading = models.editor().unwrap().read(subject.change, &subject.prose).unwrap().unwrap();
        let right = "Returns the open invoices of this shop.";
        assert_eq!(reading.proposals().unwrap()[0], right);
        let others = ["Returns the open orders of this invoice.", "Returns the open zebras of this shop.", "Returns."];
        let likelihoods = reading.likelihoods(&[&[right][..], &others].concat()).unwrap();
        assert!(likelihoods[1..].iter().all(|other| other.score < likelihoods[0].score - 2.0), "{likelihoods:?}");
    });
}
