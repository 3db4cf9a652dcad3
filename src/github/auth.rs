//! Who docmend is to GitHub. None of these types can be printed, so no secret reaches a log.
//!
//! octocrab's own App support is not used: it cannot reach Enterprise Server's GraphQL with an installation token.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use jiff::{SignedDuration, Timestamp};
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use rustc_hash::FxHashMap;

/// A token is renewed when it has less than this left.
const MARGIN: SignedDuration = SignedDuration::from_secs(120);
/// GitHub allows ten minutes, by its own clock.
const JWT_LIFE: SignedDuration = SignedDuration::from_secs(540);
const CLOCK_DRIFT: SignedDuration = SignedDuration::from_secs(60);

#[derive(Clone)]
pub enum Auth {
    Anonymous,
    Token(String),
    App(Arc<App>),
    Installation(Arc<App>, i64),
}

pub struct App {
    id: u64,
    key: EncodingKey,
    /// By installation, with the App's own JWT under `None`.
    tokens: Mutex<FxHashMap<Option<i64>, (String, Timestamp)>>,
}

impl App {
    pub fn new(id: u64, pem: &str) -> Result<Self> {
        let key =
            EncodingKey::from_rsa_pem(pem.as_bytes()).context("the App's private key is not an RSA key in PEM form")?;
        let app = Self { id, key, tokens: Mutex::default() };
        app.jwt().context("the App's private key cannot sign")?;
        Ok(app)
    }

    pub(super) fn cached(&self, installation: Option<i64>) -> Option<String> {
        let tokens = self.tokens.lock().unwrap_or_else(PoisonError::into_inner);
        tokens
            .get(&installation)
            .filter(|(_, expiry)| *expiry > Timestamp::now() + MARGIN)
            .map(|(token, _)| token.clone())
    }

    /// `None` forgets the token.
    pub(super) fn store(&self, installation: Option<i64>, token: Option<(String, Timestamp)>) {
        let mut tokens = self.tokens.lock().unwrap_or_else(PoisonError::into_inner);
        match token {
            Some(token) => tokens.insert(installation, token),
            None => tokens.remove(&installation),
        };
    }

    pub(super) fn jwt(&self) -> Result<String> {
        if let Some(jwt) = self.cached(None) {
            return Ok(jwt);
        }
        let now = Timestamp::now();
        let claims = serde_json::json!({"iss": self.id.to_string(), "iat": (now - CLOCK_DRIFT).as_second(), "exp": (now + JWT_LIFE).as_second()});
        let jwt = jsonwebtoken::encode(&Header::new(Algorithm::RS256), &claims, &self.key)?;
        self.store(None, Some((jwt.clone(), now + JWT_LIFE)));
        Ok(jwt)
    }
}
