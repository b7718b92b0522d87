//! The keyword arguments of a call. They come as text, so that the library reads them just as it reads flags and plans.

use std::str::FromStr;
use std::time::Duration;

use cellsweep::frontend::{parse_seconds, parse_whole, printable};
use cellsweep::{Choices, Error, Result, RunOptions};

/// Names with their values. Each is taken out as it is read, and what is left at the end must be parameters.
pub(crate) struct Keywords(pub Vec<(String, String)>);

impl Keywords {
    pub(crate) fn text(&mut self, name: &str) -> Option<String> {
        let at = self.0.iter().position(|(other, _)| other == name)?;
        Some(self.0.remove(at).1)
    }

    pub(crate) fn parsed<T>(&mut self, name: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        let value = self.text(name).map(|text| parse(&text)).transpose();
        value.map_err(|error| Error::Invalid(format!("{name}: {error}")))
    }

    /// One of the library's things that have names, such as an engine.
    pub(crate) fn named<T: FromStr<Err = Error>>(&mut self, name: &str) -> Result<Option<T>> {
        self.parsed(name, str::parse)
    }

    pub(crate) fn u32(&mut self, name: &str) -> Result<Option<u32>> {
        self.parsed(name, |text| parse_whole(text, 0..=u32::MAX))
    }

    pub(crate) fn u64(&mut self, name: &str) -> Result<Option<u64>> {
        self.parsed(name, |text| parse_whole(text, 0..=u64::MAX))
    }

    pub(crate) fn seed(&mut self) -> Result<Option<i64>> {
        self.parsed("seed", |text| parse_whole(text, i64::MIN..=i64::MAX))
    }

    pub(crate) fn seconds(&mut self, name: &str) -> Result<Option<Duration>> {
        self.parsed(name, parse_seconds)
    }

    pub(crate) fn switch(&mut self, name: &str) -> Result<Option<bool>> {
        let refusal = |text: &str| Error::Invalid(format!("expected True or False, found \"{}\"", printable(text)));
        self.parsed(name, |text| text.to_lowercase().parse().map_err(|_| refusal(text)))
    }

    pub(crate) fn is_on(&mut self, name: &str) -> Result<bool> {
        self.switch(name).map(|is_on| is_on == Some(true))
    }

    /// `threads`, `engine` and `simd`, which every operation takes.
    pub(crate) fn run_options(&mut self) -> Result<RunOptions> {
        let threads = self.parsed("threads", |text| parse_whole(text, 1..=RunOptions::MAX_THREADS as u16))?;
        let mut options = RunOptions::new();
        if let Some(threads) = threads {
            options = options.threads(threads.into());
        }
        if let Some(engine) = self.named("engine")? {
            options = options.engine(engine);
        }
        if let Some(name) = self.text("simd")
            && !name.eq_ignore_ascii_case("auto")
        {
            options = options.simd(name.parse()?)?;
        }
        Ok(options)
    }

    /// All that are left, as parameters.
    pub(crate) fn choices(self) -> Result<Choices> {
        self.0.iter().try_fold(Choices::new(), |choices, (name, text)| choices.set(name, text))
    }

    /// For an operation that takes no parameters.
    pub(crate) fn refuse_others(self) -> Result<()> {
        let refusal = |(name, _): &(String, _)| Error::Invalid(format!("unknown keyword \"{}\"", printable(name)));
        if let Some(keyword) = self.0.first() {
            return Err(refusal(keyword));
        }
        Ok(())
    }
}
