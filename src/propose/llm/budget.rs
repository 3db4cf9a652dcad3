//! How much time and how many requests a run has left, and what it has used.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::words::counted;

/// The most that one request may take in a run without a time budget.
const LONGEST_REQUEST: Duration = Duration::from_secs(180);
/// After this many failures in a row, the server is taken to be down.
const MAX_FAILURES: usize = 4;

pub struct Budget {
    time: Option<Duration>,
    requests: Option<usize>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    start: Option<Instant>,
    requests: usize,
    tokens: [u64; 2],
    dropped_answers: usize,
    vetoes: usize,
    failures_in_a_row: usize,
    is_stopped: bool,
    /// The first thing that went wrong.
    problem: Option<String>,
}

impl Budget {
    pub fn new(time: Option<Duration>, requests: Option<usize>) -> Self {
        Self { time, requests, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The clock starts with the first request.
    pub fn time_left(&self) -> Duration {
        let start = *self.state().start.get_or_insert_with(Instant::now);
        self.time.map_or(LONGEST_REQUEST, |time| time.saturating_sub(start.elapsed()))
    }

    /// Takes one request from the budget, and returns how long it may run.
    pub fn take(&self) -> Option<Duration> {
        let time_left = self.time_left();
        let mut state = self.state();
        let problem = match self.requests {
            _ if state.is_stopped => return None,
            _ if time_left.is_zero() => self.too_slow(),
            Some(most) if state.requests >= most => format!("the budget of {} is used up", counted(most, "request")),
            _ => {
                state.requests += 1;
                return Some(time_left);
            }
        };
        state.problem.get_or_insert(problem);
        None
    }

    pub fn too_slow(&self) -> String {
        format!("it did not answer within {:.1?}", self.time.unwrap_or(LONGEST_REQUEST))
    }

    pub fn succeed(&self, tokens: [u64; 2]) {
        let mut state = self.state();
        state.failures_in_a_row = 0;
        state.tokens = [0, 1].map(|side| state.tokens[side].saturating_add(tokens[side]));
    }

    /// With `is_final`, asking again cannot help.
    pub fn fail(&self, problem: String, is_final: bool) {
        let mut state = self.state();
        state.failures_in_a_row += 1;
        state.is_stopped |= is_final || state.failures_in_a_row >= MAX_FAILURES;
        state.problem.get_or_insert(problem);
    }

    pub fn drop_answer(&self) {
        self.state().dropped_answers += 1;
    }

    pub fn veto(&self) {
        self.state().vetoes += 1;
    }

    pub fn problem(&self) -> Option<String> {
        self.state().problem.clone()
    }

    pub fn summary(&self) -> Option<String> {
        let state = self.state();
        let mut used =
            format!("{}, {} tokens in, {} out", counted(state.requests, "request"), state.tokens[0], state.tokens[1]);
        if state.dropped_answers > 0 {
            used += &format!(
                "; {} dropped as cut off, unsafe or off the subject",
                counted(state.dropped_answers, "answer")
            );
        }
        if state.vetoes > 0 {
            used += &format!("; {} left out on its word", counted(state.vetoes, "likely finding"));
        }
        match &state.problem {
            Some(problem) => {
                Some(format!("the LLM left some or all of the work to the offline editor: {problem} ({used})"))
            }
            None => (state.requests + state.dropped_answers + state.vetoes > 0)
                .then(|| format!("the LLM was used for {used}")),
        }
    }
}
