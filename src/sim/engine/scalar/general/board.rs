//! The cells of a run, slot by slot: production, swaps, reactions and strain.

use crate::sim::engine::bits::Bits;
use crate::sim::engine::lanes::{NumberVisitor, Numbers, dispatch_numbers, pass};
use crate::sim::engine::myco::MycoList;
use crate::sim::engine::scalar::swaps::{AcceptedOffer, EdgeEnd, GROUP, SlotLimits};
use crate::sim::engine::{CellState, Cells, Event, Observer, Swap};
use crate::sim::model::{CellKind, NO_RESOURCE, Resource, Role, Rules, SLOTS, Scenario};
use crate::sim::score::Counts;
use crate::support::Simd;

type GroupSlots = [u32; GROUP * SLOTS];

/// What the reactions need of a group of cells, and what they count, for each slot. A tick of 0 is never.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct CellGroup {
    /// 1 if a reaction uses it up, and if it strains its cell while it is empty.
    used_up: GroupSlots,
    straining: GroupSlots,
    unmet_ticks: GroupSlots,
    /// Not 0 once it has strained its cell.
    has_strained: GroupSlots,
    /// The last tick in which a reaction used it up.
    last_used: GroupSlots,
}

/// What a swap needs to know of a slot, and the last tick in which the slot sent something.
#[derive(Clone, Copy, Default)]
struct SwapSlot {
    capacity: u32,
    last_sent: u32,
    resource: Resource,
}

struct SlotSource {
    slot: u32,
    rate: u32,
    interval: u32,
    capacity: u32,
    overflows: u32,
}

/// Slots are numbered across the board, [`SLOTS`] to a cell. One that a cell lacks has no stock, and [`NO_RESOURCE`].
pub(super) struct Board {
    /// [`Self::react_on`] the back end.
    react: fn(&mut Self) -> Counts,
    pub tick: u32,
    glow_ttl: u32,
    /// This is padded to whole groups.
    pub stock: Vec<[u32; SLOTS]>,
    swap_slots: Vec<[SwapSlot; SLOTS]>,
    pub resources: Vec<[Resource; SLOTS]>,
    groups: Vec<CellGroup>,
    /// By cell, a bit for each slot that is a need, and for each of those that is empty between two ticks. Both are padded.
    needs: Vec<u8>,
    empty_needs: Vec<u8>,
    /// The cells' kinds, and their slots' resources and roles. All else in them is only right after [`Cells::states`].
    pub states: Vec<CellState>,
    sources: Vec<SlotSource>,
    /// As of the last reactions.
    pub strained_cells: u32,
}

impl Board {
    pub(super) fn new(backend: Simd) -> Self {
        struct React;
        impl NumberVisitor for React {
            type Output = fn(&mut Board) -> Counts;
            fn with<V: Numbers>(self) -> Self::Output {
                |board| pass!({ board.react_on::<V>() })
            }
        }
        Self {
            react: dispatch_numbers(backend, React),
            tick: 0,
            glow_ttl: 0,
            stock: Vec::new(),
            swap_slots: Vec::new(),
            resources: Vec::new(),
            groups: Vec::new(),
            needs: Vec::new(),
            empty_needs: Vec::new(),
            states: Vec::new(),
            sources: Vec::new(),
            strained_cells: 0,
        }
    }

    pub(super) fn load(&mut self, scenario: &Scenario) {
        let cells = scenario.cells.len();
        self.tick = 0;
        self.glow_ttl = scenario.rules.glow_ttl;
        self.strained_cells = 0;
        refill(&mut self.stock, cells.next_multiple_of(GROUP));
        refill(&mut self.swap_slots, cells);
        refill(&mut self.resources, cells);
        refill(&mut self.groups, cells.div_ceil(GROUP));
        refill(&mut self.needs, self.stock.len());
        refill(&mut self.empty_needs, self.stock.len());
        self.states.clear();
        self.sources.clear();
        for (cell, design) in scenario.cells.iter().enumerate() {
            self.states.push(CellState::new(design, &scenario.rules));
            self.take_in_slots(cell);
            for source in &design.sources {
                let (slot, capacity) = ((cell * SLOTS + source.slot) as u32, design.slots[source.slot].capacity);
                self.sources.push(SlotSource {
                    slot,
                    rate: source.rate,
                    interval: source.interval,
                    capacity,
                    overflows: 0,
                });
            }
        }
    }

    /// Reads a cell's slots from its state.
    fn take_in_slots(&mut self, cell: usize) {
        let state = &self.states[cell];
        let (group, first) = (cell / GROUP, cell % GROUP * SLOTS);
        let can_react = !state.kind.is_myco() && state.needs().next().is_some();
        let (mut needs, mut empty) = (0, 0);
        self.stock[cell] = [0; SLOTS];
        self.resources[cell] = [NO_RESOURCE; SLOTS];
        for (at, slot) in state.slots.iter().enumerate().take(SLOTS) {
            self.stock[cell][at] = slot.quantity;
            self.resources[cell][at] = slot.resource;
            self.swap_slots[cell][at].capacity = slot.capacity;
            self.swap_slots[cell][at].resource = slot.resource;
            self.groups[group].used_up[first + at] = u32::from(can_react && slot.role.is_used_up());
            self.groups[group].straining[first + at] = u32::from(can_react && slot.role == Role::Need);
            needs |= u8::from(slot.role == Role::Need) << at;
            empty |= u8::from(slot.quantity == 0) << at;
        }
        self.needs[cell] = needs;
        self.empty_needs[cell] = empty & needs;
    }

    /// Gives a myco these resources, half full. Returns whether anything changed.
    pub(super) fn adopt(&mut self, myco: usize, resources: &MycoList) -> bool {
        self.update_state(myco);
        let has_changed = self.states[myco].adopt(resources);
        self.take_in_slots(myco);
        has_changed
    }

    /// A bit for each of the cell's needs that is empty between two ticks.
    #[inline]
    pub(super) fn empty_needs(&self, cell: usize) -> u8 {
        self.empty_needs[cell]
    }

    /// A bit for each of the cell's slots that is a need.
    #[inline]
    pub(super) fn needs(&self, cell: usize) -> u8 {
        self.needs[cell]
    }

    pub(super) fn edge_end(&self, cell: u32) -> EdgeEnd {
        EdgeEnd { cell, resources: self.resources[cell as usize], fee: self.states[cell as usize].kind.fee() }
    }

    /// What each of a cell's slots allows.
    pub(super) fn limits(&self, cell: usize, rules: &Rules) -> impl Iterator<Item = SlotLimits> {
        let state = &self.states[cell];
        state.slots.iter().map(move |slot| SlotLimits {
            role: slot.role,
            kept_back: state.kept_back(slot, rules),
            desired: if slot.role == Role::Need { state.desired(slot, rules) } else { 0 },
            capacity: slot.capacity,
            is_bottomless: state.is_bottomless(slot, rules),
        })
    }

    /// Runs the production phase, and returns the number of overflows.
    #[inline(never)]
    pub(super) fn produce(&mut self, observer: &mut impl Observer) -> u64 {
        let (tick, stock) = (self.tick, self.stock.as_flattened_mut());
        let mut overflows = 0;
        for source in &mut self.sources {
            if source.interval == 1 || tick.is_multiple_of(source.interval) {
                let slot = source.slot as usize;
                let poured = stock[slot] + source.rate;
                stock[slot] = poured.min(source.capacity);
                let lost = poured.saturating_sub(source.capacity);
                if (lost > 0) & (source.overflows == 0) {
                    self.groups[slot / SLOTS / GROUP].has_strained[slot % (SLOTS * GROUP)] = 1;
                }
                source.overflows += u32::from(lost > 0);
                overflows += u64::from(lost > 0);
                if lost > 0 {
                    let resource = self.resources.as_flattened().get(slot).copied().unwrap_or(NO_RESOURCE);
                    observer.event(tick, Event::Overflow { cell: slot / SLOTS, resource, lost });
                }
            }
        }
        overflows
    }

    /// Moves the stock for these offers, and hands each on as a swap.
    #[inline(always)]
    pub(super) fn carry_out(&mut self, offers: impl Iterator<Item = AcceptedOffer>, mut log: impl FnMut(Swap)) {
        let (tick, slots) = (self.tick, self.swap_slots.as_flattened_mut());
        let stock = &mut self.stock.as_flattened_mut()[..slots.len()];
        for AcceptedOffer { edge, slots: [wants, pays, gives, takes], amount, arriving: [paid, given] } in offers {
            for (from, to, received) in [(pays, takes, paid), (gives, wants, given)] {
                stock[from] -= amount;
                stock[to] = (stock[to] + received).min(slots[to].capacity);
                slots[from].last_sent = tick;
            }
            let (asker, giver) = (pays / SLOTS, gives / SLOTS);
            log(Swap { edge, asker, giver, pays: slots[pays].resource, gets: slots[gives].resource, amount });
        }
    }

    /// Runs the reactions and adds strain. Returns the counts of both.
    #[inline]
    pub(super) fn react(&mut self, observer: &mut impl Observer) -> Counts {
        let counts = (self.react)(self);
        if observer.wants_events() {
            for cell in (0..self.states.len()).filter(|&cell| self.last_reaction(cell) == self.tick) {
                observer.event(self.tick, Event::Reaction { cell });
            }
            for (cell, state) in self.states.iter().enumerate() {
                if self.empty_needs(cell) != 0 && self.last_reaction(cell) != self.tick && !state.kind.is_myco() {
                    for slot in Bits(self.empty_needs(cell).into()) {
                        observer.event(self.tick, Event::UnmetNeed { cell, slot });
                    }
                }
            }
        }
        counts
    }

    #[inline(always)]
    fn react_on<V: Numbers>(&mut self) -> Counts {
        let (zero, one, tick) = (V::splat(0), V::splat(1), V::splat(self.tick));
        // The first two count each cell in all its slots.
        let [mut reactions, mut strained, mut unmet_needs] = [zero; 3];
        let stock = self.stock.as_flattened_mut().as_chunks_mut::<{ GROUP * SLOTS }>().0;
        let sets = self.needs.as_chunks::<GROUP>().0.iter().zip(self.empty_needs.as_chunks_mut::<GROUP>().0);
        for ((stock, group), (needs, empty_needs)) in stock.iter_mut().zip(&mut self.groups).zip(sets) {
            let mut empty = 0;
            for part in 0..GROUP * SLOTS / V::LANES {
                let at = part * V::LANES;
                let (held, used_up) = (V::load(&stock[at..]), V::load(&group.used_up[at..]));
                let is_empty = one.sub(held.min(one));
                let used = used_up.min(one.sub(most_of_cell(is_empty.min(used_up))));
                held.sub(used).store(&mut stock[at..]);
                empty |= held.sub(used).is_below(one) << at;
                V::load(&group.last_used[at..]).max(tick.min(zero.sub(used))).store(&mut group.last_used[at..]);
                reactions = reactions.add(most_of_cell(used));

                let unmet = is_empty.min(V::load(&group.straining[at..]));
                let unmet_ticks = V::load(&group.unmet_ticks[at..]).add(unmet);
                unmet_ticks.store(&mut group.unmet_ticks[at..]);
                unmet_needs = unmet_needs.add(unmet);
                strained = strained.add(most_of_cell(unmet_ticks.max(V::load(&group.has_strained[at..]))).min(one));
            }
            // Each cell's four bits get a byte.
            let pairs = (empty | empty << 8) & 0x00FF_00FF;
            *empty_needs = ((pairs | pairs << 4) & u32::from_le_bytes(*needs)).to_le_bytes();
        }
        self.strained_cells = strained.reduce(u32::wrapping_add) / SLOTS as u32;
        Counts {
            reactions: (reactions.reduce(u32::wrapping_add) / SLOTS as u32).into(),
            unmet_needs: unmet_needs.reduce(u32::wrapping_add).into(),
            ..Counts::default()
        }
    }

    /// The entries of a cell's slots in one of its group's lists.
    #[inline(always)]
    fn of_cell(&self, cell: usize, list: impl Fn(&CellGroup) -> &GroupSlots) -> [u32; SLOTS] {
        list(&self.groups[cell / GROUP]).as_chunks().0[cell % GROUP]
    }

    /// Both are 0 for never.
    #[inline]
    pub(super) fn last_reaction(&self, cell: usize) -> u32 {
        self.of_cell(cell, |group| &group.last_used).into_iter().fold(0, u32::max)
    }

    #[inline]
    pub(super) fn last_swap(&self, cell: usize) -> u32 {
        self.swap_slots[cell].iter().fold(0, |last, slot| last.max(slot.last_sent))
    }

    /// The ticks for which a cell still glows.
    #[inline]
    pub(super) fn glow(&self, cell: usize) -> u32 {
        let last_lit = match self.states[cell].kind {
            CellKind::WhiteMyco => return 1,
            CellKind::RedMyco => self.last_swap(cell),
            CellKind::Standard => self.last_reaction(cell),
        };
        if last_lit == 0 { 0 } else { self.glow_ttl.saturating_sub(self.tick - last_lit) }
    }

    /// This leaves its overflows at 0.
    fn update_state(&mut self, cell: usize) {
        let (glow, unmet_ticks) = (self.glow(cell), self.of_cell(cell, |group| &group.unmet_ticks));
        let state = &mut self.states[cell];
        state.glow = glow;
        state.unmet_needs = unmet_ticks.into_iter().map(u64::from).sum();
        state.overflows = 0;
        for (slot, quantity) in state.slots.iter_mut().zip(self.stock[cell]) {
            slot.quantity = quantity;
        }
    }
}

impl Cells for Board {
    fn states(&mut self) -> &[CellState] {
        for cell in 0..self.states.len() {
            self.update_state(cell);
        }
        for source in &self.sources {
            self.states[source.slot as usize / SLOTS].overflows += u64::from(source.overflows);
        }
        &self.states
    }

    fn glowing(&mut self) -> usize {
        (0..self.states.len()).filter(|&cell| self.glow(cell) > 0).count()
    }
}

fn refill<T: Clone + Default>(list: &mut Vec<T>, length: usize) {
    list.clear();
    list.resize(length, T::default());
}

/// Gives each slot the greatest number among those of its cell.
#[inline(always)]
fn most_of_cell<V: Numbers>(slots: V) -> V {
    let pairs = slots.max(slots.exchange::<1>());
    pairs.max(pairs.exchange::<2>())
}
