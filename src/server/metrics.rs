//! Prometheus metrics. They name no repository, so they can be served beside the webhook.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

type Label = [(&'static str, &'static str); 1];

pub struct Metrics {
    registry: Registry,
    deliveries: Family<Label, Counter>,
    jobs: Family<Label, Counter>,
    queued: Family<Label, Gauge>,
    requests: (Counter, Arc<AtomicU64>),
    pub job_seconds: Histogram,
}

impl Metrics {
    /// `calls` counts the requests to GitHub.
    pub fn new(calls: Arc<AtomicU64>) -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("docmend"),
            deliveries: Family::default(),
            jobs: Family::default(),
            queued: Family::default(),
            requests: (Counter::default(), calls),
            job_seconds: Histogram::new(exponential_buckets(0.05, 3.0, 9)),
        };
        metrics.registry.register("deliveries", "Webhook deliveries", metrics.deliveries.clone());
        metrics.registry.register("jobs", "Runs of jobs", metrics.jobs.clone());
        metrics.registry.register("queue", "Jobs in the queue", metrics.queued.clone());
        metrics.registry.register("github_requests", "Requests to GitHub", metrics.requests.0.clone());
        metrics.registry.register("job_seconds", "How long a run of a job took", metrics.job_seconds.clone());
        metrics
    }

    pub fn count_delivery(&self, result: &'static str) {
        self.deliveries.get_or_create(&[("result", result)]).inc();
    }

    pub fn count_job(&self, result: &'static str) {
        self.jobs.get_or_create(&[("result", result)]).inc();
    }

    pub fn render(&self, queued: Option<[i64; 3]>) -> String {
        for (state, count) in ["waiting", "running", "failed"].into_iter().zip(queued.into_iter().flatten()) {
            self.queued.get_or_create(&[("state", state)]).set(count);
        }
        self.requests.0.inc_by(self.requests.1.swap(0, Ordering::Relaxed));
        let mut text = String::new();
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
