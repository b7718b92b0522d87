//! `levels make`: new levels, each made around a layout that wins.
//!
//! There is a file for each step of the method in `docs/making-levels.md`, and `LevelMaker` takes them in turn, on one thread. All its
//! draws come from one stream, for the seed and the level's number.
//!
//! A number, a seed and a recipe keep their level for good. So no change to the code that those steps call may alter a draw or a
//! verdict: not the layouts, the difficulty, the `Standard` or the solver's `FlawCounter` either. A test holds them to `data/made`.

mod curve;
mod fingerprint;
mod level_queue;
mod level_store;
mod maker;
mod needs;
mod outcome;
mod plant;
mod products;
mod recipe;
mod repair;
mod routes;
mod shape;
mod size;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};

pub use curve::Difficulty;
pub use outcome::{MakeOutcome, MakeStatus, SolutionChange};

use super::settings::level_settings;
use crate::design::Budget;
use crate::sim::engine::Runner;
use crate::sim::parameters::Choices;
use crate::support::{Error, Result, RunOptions, number, refuse};
use level_queue::{Attempted, LevelQueue};
use level_store::LevelStore;
use maker::LevelMaker;
use recipe::{LevelRecipe, NUMBERS};
use size::{Size, SizeChoices};

/// Makes new levels for the game, each with a solution that is proven to win.
///
/// A level's size and difficulty follow from its number, as in the game's own levels. It depends on nothing but that number
/// and the options here, and they give the same level in every version.
///
/// ```
/// use cellsweep::{Difficulty, MakeLevels, RunOptions};
///
/// let made = MakeLevels::new([12]).difficulty(Difficulty::Hard).collect(&RunOptions::new())?;
/// let solution = made[0].solution.clone().unwrap();
/// let designers_test = solution.rules().win_duration(200);
/// assert!(solution.with_rules(designers_test)?.run(900).won_tick.is_some());
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct MakeLevels {
    numbers: BTreeSet<u32>,
    seed: i64,
    size: SizeChoices,
    relay: Option<f64>,
    difficulty: Difficulty,
    choices: Choices,
    limits: Budget,
    overwrites: bool,
}

impl MakeLevels {
    /// Asks for the levels that have these numbers, from 1 to 999.
    pub fn new(numbers: impl IntoIterator<Item = u32>) -> Self {
        let mut wanted = BTreeSet::new();
        for number in numbers {
            wanted.insert(number);
            // One that is out of range is enough to refuse them, and there may be no end of those.
            if !NUMBERS.contains(&number) {
                break;
            }
        }
        Self {
            numbers: wanted,
            seed: 1,
            size: SizeChoices::default(),
            relay: None,
            difficulty: Difficulty::default(),
            choices: Choices::new(),
            limits: Budget::default(),
            overwrites: false,
        }
    }

    /// Makes the levels whose numbers a text gives: `"45"`, `"45,50"`, `"45..200"` or `"50..200:10"`.
    ///
    /// # Errors
    /// If the text is no such list, or has a number that is out of range.
    pub fn parse(numbers: &str) -> Result<Self> {
        number::wholes(numbers, NUMBERS).map(Self::new).map_err(|error| error.within("level number"))
    }

    /// Draws the levels with this seed, instead of 1.
    pub fn seed(self, seed: i64) -> Self {
        Self { seed, ..self }
    }

    /// Gives each level so many producers, from 4 to 1,000. Its mycos, rocks and resources follow, unless they are set too.
    pub fn producers(self, producers: u32) -> Self {
        Self { size: SizeChoices { producers: Some(producers), ..self.size }, ..self }
    }

    /// Gives each level so many red mycos, at most as many as its producers.
    pub fn mycos(self, mycos: u32) -> Self {
        Self { size: SizeChoices { mycos: Some(mycos), ..self.size }, ..self }
    }

    /// Gives each level so many rocks, up to 10,000. Its grid grows to hold them.
    pub fn rocks(self, rocks: u32) -> Self {
        Self { size: SizeChoices { rocks: Some(rocks), ..self.size }, ..self }
    }

    /// Gives each level so many resources, from 4 to 26, and at most as many as its producers.
    pub fn resources(self, resources: u32) -> Self {
        Self { size: SizeChoices { resources: Some(resources), ..self.size }, ..self }
    }

    /// Sets the chance, from 0 to 1, that a cell needs what its neighbour passes on, instead of that neighbour's product.
    pub fn relay(self, chance: f64) -> Self {
        Self { relay: Some(chance), ..self }
    }

    /// Makes the levels easier or harder, at the same size.
    pub fn difficulty(self, difficulty: Difficulty) -> Self {
        Self { difficulty, ..self }
    }

    /// Writes these settings into the levels, instead of those that the game's have. Each must have one value, and be
    /// [held by files](crate::Parameter::is_held_by_files). Their seed is not used.
    pub fn choices(self, choices: Choices) -> Self {
        Self { choices, ..self }
    }

    /// Gives a level up after this long, instead of 60 seconds. That never changes a level that is made.
    pub fn time_limit(self, time: Duration) -> Self {
        Self { limits: Budget { time: Some(time), ..self.limits }, ..self }
    }

    /// Has [`save`](Self::save) make levels again, replacing the files that cellsweep wrote before.
    pub fn overwrite(self, overwrites: bool) -> Self {
        Self { overwrites, ..self }
    }

    /// Makes the levels without touching the disk, and returns them in the order of their numbers. One that is not made is no
    /// error.
    ///
    /// # Errors
    /// If a value is out of range, or it is stopped.
    pub fn collect(&self, options: &RunOptions) -> Result<Vec<MakeOutcome>> {
        let mut outcomes = Vec::new();
        self.make(None, options, &mut |outcome| outcome.map(|outcome| outcomes.push(outcome)))?;
        Ok(outcomes)
    }

    /// Makes the levels on all cores, and saves each as `level-NNN.json` in `out`, with its solution, two maps and definition.
    /// It hands over how each went, or why its files were refused, in the order of their numbers. A level whose start is
    /// there already is kept.
    ///
    /// # Errors
    /// If a value is out of range or someone else's file is in the way, which is known before any work; if writing fails; if it
    /// is stopped, after saving the levels that are done; or the first error that `each` returns.
    pub fn save(
        &self,
        out: impl AsRef<Path>,
        options: &RunOptions,
        mut each: impl FnMut(Result<MakeOutcome>) -> Result<()>,
    ) -> Result<()> {
        self.make(Some(out.as_ref()), options, &mut each)
    }

    fn make(
        &self,
        out: Option<&Path>,
        options: &RunOptions,
        each: &mut dyn FnMut(Result<MakeOutcome>) -> Result<()>,
    ) -> Result<()> {
        let recipe = self.recipe()?;
        let sizes = self.numbers.iter().map(|&number| Ok((number, recipe.size_of(number)?)));
        let mut sizes: Vec<_> = sizes.collect::<Result<_>>()?;
        let mut store = LevelStore::new(out, self.overwrites, options);
        let kept = store.scan(&self.numbers, &recipe)?;
        sizes.retain(|(number, _)| !kept.contains_key(number));
        let mut queue = LevelQueue::new(store, &sizes, kept, options, each);
        queue.hand_over()?;
        options.stop.check()?;

        // The threads get a stop of their own, which can also be requested when saving fails.
        self.make_all(&sizes, &recipe, &options.within(None), &mut queue)?;
        if queue.is_done() { Ok(()) } else { Err(Error::Stopped) }
    }

    fn recipe(&self) -> Result<LevelRecipe> {
        if self.numbers.is_empty() {
            refuse!("level number: expected at least one");
        }
        let Self { seed, size, relay, difficulty, .. } = *self;
        let recipe = LevelRecipe { seed, size, relay, difficulty, settings: level_settings(&self.choices)? };
        recipe.check().map(|()| recipe)
    }

    /// Each thread makes one level at a time.
    fn make_all(
        &self,
        sizes: &[(u32, Size)],
        recipe: &LevelRecipe,
        options: &RunOptions,
        queue: &mut LevelQueue<'_>,
    ) -> Result<()> {
        let next = AtomicUsize::new(0);
        let (sender, receiver) = mpsc::channel();
        options.pool()?.in_place_scope(|scope| {
            let next = &next;
            scope.spawn_broadcast(move |_, _| {
                while let Some(&(number, size)) = sizes.get(next.fetch_add(1, Ordering::Relaxed)) {
                    // Nobody listens any more once saving has failed.
                    let _ = sender.send((number, self.make_one(recipe, number, size, options)));
                }
            });
            let taken = receiver.into_iter().try_for_each(|(number, attempted)| queue.take(number, attempted?));
            taken.inspect_err(|_| options.stop.request())
        })
    }

    fn make_one(&self, recipe: &LevelRecipe, number: u32, size: Size, options: &RunOptions) -> Result<Attempted> {
        if options.stop.is_requested() {
            return Ok(Attempted::Stopped);
        }
        if let Some(reason) = recipe.obstacle(size) {
            return Ok(Attempted::Failed(MakeOutcome::not_made([format!("No such level can be won: {reason}.")])));
        }
        let started = Instant::now();
        let runner = Runner::of(&options.within(self.limits.time_allowed()));
        let mut maker = LevelMaker::new(recipe, number, size, runner);
        match maker.make() {
            Ok((level, provenance)) => Ok(Attempted::Made { level, provenance, elapsed: started.elapsed() }),
            Err(Error::Stopped) if options.stop.is_requested() => Ok(Attempted::Stopped),
            Err(Error::Stopped) => Ok(Attempted::Failed(MakeOutcome {
                elapsed: started.elapsed(),
                ..MakeOutcome::out_of_time(maker.shortfall())
            })),
            Err(error) => Err(error),
        }
    }
}
