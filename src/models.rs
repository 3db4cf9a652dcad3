//! The trained models: built into the binary, or read from a folder that the user names. Each loads on first use.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow};

use crate::assure::WordMap;
use crate::network::{Network, SentenceEncoder, Tokenizer};
use crate::propose::editor::neural::{Editor, Lexicon};
use crate::propose::editor::patterns::Patterns;
use crate::settings::ModelOptions;

macro_rules! built_in {
    ($name:literal) => {
        ($name, include_bytes!(concat!("../models/", $name)))
    };
}

type File = (&'static str, &'static [u8]);
pub type Lazy<T> = OnceLock<Result<T, String>>;

#[derive(Default)]
pub struct Models {
    /// A file in its `folder` takes the place of the built-in one.
    options: ModelOptions,
    ahead: OnceLock<()>,
    tokenizer: Lazy<Option<Tokenizer>>,
    encoder: Lazy<Option<SentenceEncoder>>,
    detector: Lazy<Network>,
    shortlist: Lazy<Network>,
    cuprank: Lazy<Network>,
    editor_encoder: Lazy<Network>,
    editor_decoder: Lazy<Network>,
    lexicon: Lazy<Lexicon>,
    stylist: Lazy<Network>,
    judge: Lazy<Network>,
    ensum: Lazy<Network>,
    patterns: Lazy<Patterns>,
    word_map: Lazy<WordMap>,
}

impl Models {
    pub fn new(options: ModelOptions) -> Self {
        Self { options, ..Self::default() }
    }

    /// The tokenizer that CupRank was trained with, if it does not hash its words.
    pub fn tokenizer(&self) -> Result<Option<&Tokenizer>> {
        let load = || self.own_file("tokenizer.json").map(|path| Tokenizer::load(&path)).transpose();
        once(&self.tokenizer, "tokenizer", load).map(Option::as_ref)
    }

    pub fn encoder(&self) -> Result<Option<&SentenceEncoder>> {
        let load = || {
            self.options
                .encoder
                .as_ref()
                .map(|folder| SentenceEncoder::load(folder, self.options.onnx_runtime.as_deref()))
                .transpose()
        };
        once(&self.encoder, "sentence encoder", load).map(Option::as_ref)
    }

    /// The file of this name in the user's folder of models.
    pub fn own_file(&self, name: &str) -> Option<PathBuf> {
        self.options.folder.as_ref().map(|folder| folder.join(name)).filter(|path| path.exists())
    }

    /// Loads what all ranking takes on two cores; whatever fails does so again where it is used.
    pub fn prepare_ranking(&self) {
        if self.judge.get().is_none() {
            std::thread::scope(|scope| {
                scope.spawn(|| (self.cuprank().is_ok(), self.word_map().is_ok(), self.judge().is_ok()));
                let _ = (self.patterns(), self.shortlist());
            });
        }
    }

    /// Starts to load what ranking may take, for a caller that is about to wait for git. Nobody waits for this thread,
    /// so it stays out of ONNX Runtime, which must not be busy when the process ends.
    pub fn load_ahead(self: &Arc<Self>) {
        self.ahead.get_or_init(|| {
            let models = Arc::clone(self);
            if models.options.onnx_runtime.is_none() {
                std::thread::spawn(move || {
                    models.prepare_ranking();
                    drop(models.detector().and(models.editor()));
                });
            }
        });
    }

    pub fn detector(&self) -> Result<&Network> {
        self.network(&self.detector, built_in!("detector.onnx"))
    }

    pub fn shortlist(&self) -> Result<&Network> {
        self.network(&self.shortlist, built_in!("shortlist.onnx"))
    }

    pub fn cuprank(&self) -> Result<&Network> {
        self.network(&self.cuprank, built_in!("cuprank.onnx"))
    }

    pub fn stylist(&self) -> Result<&Network> {
        self.network(&self.stylist, built_in!("stylist.onnx"))
    }

    pub fn judge(&self) -> Result<&Network> {
        self.network(&self.judge, built_in!("judge.onnx"))
    }

    pub fn ensum(&self) -> Result<&Network> {
        self.network(&self.ensum, built_in!("ensum.onnx"))
    }

    pub fn editor(&self) -> Result<Editor<'_>> {
        Ok(Editor {
            encoder: self.network(&self.editor_encoder, built_in!("editor-encoder.onnx"))?,
            decoder: self.network(&self.editor_decoder, built_in!("editor-decoder.onnx"))?,
            lexicon: self.lexicon()?,
        })
    }

    pub fn lexicon(&self) -> Result<&Lexicon> {
        self.load(&self.lexicon, built_in!("lexicon.tsv"), |bytes| Ok(Lexicon::parse(str::from_utf8(&bytes)?)))
    }

    pub fn patterns(&self) -> Result<&Patterns> {
        self.load(&self.patterns, built_in!("patterns.tsv"), |bytes| {
            Ok(Patterns::new(String::from_utf8(bytes.into_owned())?))
        })
    }

    pub fn word_map(&self) -> Result<&WordMap> {
        self.load(&self.word_map, built_in!("word-map.tsv"), |bytes| Ok(WordMap::parse(str::from_utf8(&bytes)?)))
    }

    fn network<'a>(&self, slot: &'a Lazy<Network>, file: File) -> Result<&'a Network> {
        self.load(slot, file, |bytes| Network::load(bytes, self.options.onnx_runtime.as_deref()))
    }

    fn load<'a, T>(
        &self,
        slot: &'a Lazy<T>,
        (name, built_in): File,
        parse: impl FnOnce(Cow<'static, [u8]>) -> Result<T>,
    ) -> Result<&'a T> {
        once(slot, name, || match self.own_file(name) {
            Some(path) => parse(std::fs::read(&path)?.into()).with_context(|| path.display().to_string()),
            None => parse(built_in.into()),
        })
    }
}

/// Loads on the first call, and gives every call the same result.
pub fn once<'a, T>(slot: &'a Lazy<T>, name: &str, load: impl FnOnce() -> Result<T>) -> Result<&'a T> {
    let loaded = slot.get_or_init(|| load().map_err(|error| format!("{error:#}")));
    loaded.as_ref().map_err(|error| anyhow!("cannot load {name}: {error}"))
}
