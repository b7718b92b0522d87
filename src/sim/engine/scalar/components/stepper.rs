//! Steps one component until it ends or cycles.

use std::ops::{ControlFlow, Range};

use super::large_component::LargeComponent;
use super::meter::ComponentMeter;
use super::recorder::{ComponentRecorder, ComponentRecording};
use super::small_component::SmallComponent;
use super::split::Component;
use super::stock::Stock;
use crate::sim::engine::bytes::{ByteRules, CellProfile};
use crate::sim::engine::cell_log::CellLog;
use crate::sim::engine::detail::CellTotals;
use crate::sim::engine::history::History;
use crate::sim::engine::lanes::{WordVector, WordVisitor, dispatch_words, pass};
use crate::sim::engine::run_log::{EngineState, RunLog, restart_if};
use crate::sim::engine::{Job, MeasureCounts};
use crate::sim::model::SLOTS;
use crate::sim::score::Counts;
use crate::support::{STEPS_PER_LOOK, Simd, Stop};

/// A component at a scoring point.
pub(super) struct ComponentEnd<'a> {
    pub at_marks: [Counts; 3],
    /// These three are by member, and may be longer. The totals are empty unless the cells' records are wanted.
    pub logs: &'a [CellLog],
    pub stock: &'a [[u8; SLOTS]],
    pub totals: &'a [CellTotals],
    pub measures: Option<&'a MeasureCounts>,
}

/// A component between two ticks.
#[derive(Default)]
struct State {
    stock: Stock,
    /// Each is `None` unless the job's outputs take it.
    meter: Option<ComponentMeter>,
    recorder: Option<ComponentRecorder>,
}

impl EngineState for State {
    const MAX_UNLOGGED_TICKS: u32 = u8::MAX as u32;
    const HAS_CHEAP_SNAPSHOTS: bool = true;

    /// The meter and the recorder write into their logs in every tick, so those are always up to date.
    fn update_logs(&mut self, ticks: Range<u32>, run_log: &mut RunLog) {
        self.stock.update_logs(ticks.start, &mut run_log.cells);
    }

    fn take_snapshot(&mut self) {
        self.stock.take_snapshot();
        if let Some(meter) = &mut self.meter {
            meter.take_snapshot();
        }
    }
}

/// Runs components one after another, on a back end that it hides.
pub(super) trait Stepper: Send {
    fn start(&mut self, component: &Component, job: &Job, byte_rules: &ByteRules);

    /// Runs on to the next of the job's scoring points, which has that position. Returns `None` if it gives up, as more than
    /// `max_strained` cells are strained or `stop` asks it to.
    fn run_to(&mut self, point: usize, job: &Job, max_strained: u32, stop: &Stop) -> Option<ComponentEnd<'_>>;

    /// The history of the last component, which may be taken away.
    fn history(&mut self) -> &mut History;

    /// Ends the run of the last component, and returns what it gives to the records, if any are wanted.
    fn recording(&mut self) -> Option<ComponentRecording>;
}

pub(super) fn new(backend: Simd) -> Box<dyn Stepper> {
    struct NewStepper(Simd);
    impl WordVisitor for NewStepper {
        type Output = Box<dyn Stepper>;
        fn with<V: WordVector>(self) -> Self::Output {
            Box::new(ComponentStepper {
                run_log: RunLog::default(),
                state: State::default(),
                byte_rules: ByteRules::default(),
                profiles: Vec::new(),
                measures: None,
                totals: Vec::new(),
                is_small: true,
                small: SmallComponent::<V>::new(),
                large: LargeComponent::new(self.0),
            })
        }
    }
    dispatch_words(backend, NewStepper(backend))
}

struct ComponentStepper<V> {
    run_log: RunLog,
    state: State,
    byte_rules: ByteRules,
    /// By member.
    profiles: Vec<CellProfile>,
    measures: Option<MeasureCounts>,
    totals: Vec<CellTotals>,
    is_small: bool,
    small: SmallComponent<V>,
    large: LargeComponent,
}

impl<V: WordVector> Stepper for ComponentStepper<V> {
    fn start(&mut self, component: &Component, job: &Job, byte_rules: &ByteRules) {
        let cells = component.members.len();
        self.byte_rules = *byte_rules;
        self.run_log.restart(job, cells);
        self.profiles.clear();
        self.profiles.extend(component.members.iter().map(|member| member.profile));
        self.state.stock.restart(&self.profiles, byte_rules);
        match &mut self.run_log.measures {
            Some(log) => self.state.meter.get_or_insert_default().restart(component, byte_rules, log),
            None => self.state.meter = None,
        }
        let State { stock, recorder, .. } = &mut self.state;
        restart_if(job.outputs.has_records(), recorder, |recorder| recorder.restart(component, job, stock));
        self.is_small = pass!({ self.small.load(component, byte_rules) });
        if !self.is_small {
            self.large.load(component, byte_rules);
        }
    }

    fn run_to(&mut self, point: usize, job: &Job, max_strained: u32, stop: &Stop) -> Option<ComponentEnd<'_>> {
        self.run_log.head_for(point);
        pass!({ self.run_ticks(job.rules.swap_rounds, max_strained as usize, stop) }).continue_value()?;
        let at_marks = self.run_log.history.at_marks(self.run_log.tick);
        self.measures = self.run_log.measure_counts(job, self.profiles.iter().copied());
        self.run_log.cell_totals(&mut self.totals);
        let (logs, stock) = (self.run_log.cells.as_slice(), self.state.stock.cells());
        Some(ComponentEnd { at_marks, logs, stock, totals: &self.totals, measures: self.measures.as_ref() })
    }

    fn history(&mut self) -> &mut History {
        &mut self.run_log.history
    }

    fn recording(&mut self) -> Option<ComponentRecording> {
        Some(self.state.recorder.as_mut()?.finish(&mut self.run_log))
    }
}

impl<V: WordVector> ComponentStepper<V> {
    /// Runs up to the scoring point that the run is heading for, unless it gives up.
    #[inline(always)]
    fn run_ticks(&mut self, swap_rounds: u32, max_strained: usize, stop: &Stop) -> ControlFlow<()> {
        let may_give_up = max_strained < self.run_log.cells.len();
        // A tick of a few cells takes less time than a look at the stop.
        let ticks_per_look = (STEPS_PER_LOOK as usize / self.run_log.cells.len()).max(1);
        let mut ticks_until_look = 1;
        while !self.run_log.is_at_point() {
            let counts = self.tick(swap_rounds);
            let State { stock, meter, .. } = &self.state;
            let equals_snapshot = stock.equals_snapshot() && meter.as_ref().is_none_or(ComponentMeter::equals_snapshot);
            self.run_log.end_tick(counts, equals_snapshot, may_give_up, &mut self.state);
            let strained = || self.run_log.cells.iter().filter(|log| log.strain > 0).count();
            if may_give_up && strained() > max_strained {
                return ControlFlow::Break(());
            }
            ticks_until_look -= 1;
            if ticks_until_look == 0 {
                if stop.is_requested() {
                    return ControlFlow::Break(());
                }
                ticks_until_look = ticks_per_look;
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn tick(&mut self, swap_rounds: u32) -> Counts {
        let State { stock, meter, recorder } = &mut self.state;
        self.run_log.tick += 1;
        let tick = self.run_log.tick;
        let sources_are_due = self.run_log.sources_are_due();
        if let Some(recorder) = recorder {
            recorder.start_tick(stock, sources_are_due, &mut self.run_log);
        }
        let mut counts = Counts { overflows: if sources_are_due { stock.produce() } else { 0 }, ..Counts::default() };
        if self.is_small {
            self.small.start_tick();
        } else {
            self.large.start_tick();
        }
        for _ in 0..swap_rounds {
            if let Some(recorder) = recorder {
                recorder.start_round(stock);
            }
            let swaps = if self.is_small {
                self.small.round(self.byte_rules.max_swap, stock, &mut self.run_log, meter.as_mut())
            } else {
                self.large.round(stock, &mut self.run_log, meter.as_mut())
            };
            counts.swaps += swaps;
            if swaps == 0 {
                break;
            }
            match recorder {
                Some(recorder) if self.is_small => recorder.note_swaps(self.small.last_swaps(swaps), &mut self.run_log),
                Some(recorder) => recorder.note_swaps(self.large.last_swaps(), &mut self.run_log),
                None => {}
            }
        }
        (counts.reactions, counts.unmet_needs) = stock.react(tick);
        if let Some((meter, log)) = meter.as_mut().zip(self.run_log.measures.as_mut()) {
            meter.end_tick(tick, stock.cells(), &self.profiles, |cell| stock.has_reacted(cell, tick), log);
        }
        if let Some(recorder) = recorder {
            recorder.end_tick(counts, stock, &mut self.run_log);
        }
        counts
    }
}
