//! Deliveries with repeats, a GitHub that fails, and workers that are killed: nothing is lost and nothing doubled.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::http::Method;

use crate::fake_github::{Fault, event};
use crate::review::Scene;
use crate::support::equipment;
use crate::support::server::{HTTP, Server, deliver};

pub fn new_postgres_database() -> String {
    let (server, name) = (equipment("DOCMEND_TEST_POSTGRES"), format!("test_{:x}", fastrand::u64(..)));
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        sqlx::any::install_default_drivers();
        let pool = sqlx::AnyPool::connect(&format!("{server}/postgres")).await.unwrap();
        sqlx::raw_sql(sqlx::AssertSqlSafe(format!("CREATE DATABASE {name}"))).execute(&pool).await.unwrap();
    });
    format!("{server}/{name}")
}

fn p99(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() * 99 / 100]
}

fn peak_memory_kib(server: &Server) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap_or_default();
    status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next()?.parse().ok()).unwrap_or(0)
}

/// Most pull requests get one delivery, so that no repeat can make up for a lost job.
pub fn run(database: &str, replicas: usize, deliveries: u64, kills: u64) {
    let (scene, pulls) = (Scene::near(), deliveries / 2);
    (1..=pulls).for_each(|number| scene.github.open(number, "main", "topic"));
    let mut rng = fastrand::Rng::with_seed(1);
    scene.github.state().faults = Box::new(move |method, path| match rng.u32(..1000) {
        0 => Some(Fault::Limit(403, 1)),
        1 => Some(Fault::Limit(429, 2)),
        2..12 => Some(Fault::Refuse(502, "Server Error")),
        12..100 if method == Method::POST && path.ends_with("/reviews") => Some(Fault::HideSuccess),
        _ => None,
    });
    let start =
        || Server::start(&scene.repo, &scene.github, &["--database", database, "--lease", "3", "--backoff", "0.05"]);
    let servers: Vec<_> = (0..replicas).map(|_| Mutex::new(start())).collect();
    let (mut acks, mut healths, mut memory, began) = (Vec::new(), Vec::new(), 0, Instant::now());
    for delivery in 0..deliveries {
        let number = if delivery % 2 == 0 { delivery / 2 + 1 } else { delivery / 20 * 10 + 1 };
        let mut server = servers[delivery as usize / 2 % replicas].lock().unwrap();
        let sent = Instant::now();
        HTTP.get(format!("{}/healthz", server.url)).send().unwrap();
        healths.push(sent.elapsed());
        let sent = Instant::now();
        assert_eq!(deliver(&server.url, "pull_request", &event("synchronize", number, number % 7)).unwrap(), 202);
        acks.push(sent.elapsed());
        // Right after an acknowledgement, and in the middle of other jobs.
        if delivery % (deliveries / kills) == 4 {
            memory = memory.max(peak_memory_kib(&server));
            server.process.kill().unwrap();
            *server = start();
        }
    }
    let last = servers[0].lock().unwrap();
    last.wait_until_idle();
    let seconds = began.elapsed().as_secs_f64();
    assert!(last.get("/metrics").contains("docmend_queue{state=\"failed\"} 0"));

    let state = scene.github.state();
    for (number, pull) in &state.pulls {
        assert_eq!((pull.reviews.len(), pull.comments.len()), (1, 1), "pull request {number}");
    }
    let reviews =
        state.log.iter().filter(|(request, _)| request.ends_with("/check-runs") && request.starts_with("GET")).count()
            as f64;
    let (ack, health) = (p99(acks), p99(healths));
    println!(
        "{deliveries} deliveries, {kills} kills, {} injected errors: acknowledgement p99 {ack:.1?}, {:.1}x the health endpoint's; \
         {:.0} reviews a second; {:.1} API calls a review; {} MiB at the peak",
        state.log.iter().filter(|(_, status)| [403, 429, 502].contains(status)).count(),
        ack.as_secs_f64() / health.as_secs_f64(),
        reviews / seconds,
        state.log.len() as f64 / reviews,
        memory.max(peak_memory_kib(&last)) / 1024,
    );
}

#[test]
fn short_form_on_sqlite() {
    run("load.db", 1, 120, 3);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn short_form_on_postgres_with_two_replicas() {
    run(&new_postgres_database(), 2, 200, 4);
}
