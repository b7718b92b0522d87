//! The engines and the instruction sets that a user can choose between.

use std::str::FromStr;

use strum::IntoStaticStr;
use strum::VariantArray;

use super::{Error, Result, lookup};

/// Which engine runs the scenarios. It changes speed, never results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Engine {
    /// The faster of `Scalar` and `Lanes`, for each combination of parameters.
    #[default]
    Auto,
    /// The rules as written: slow, and the oracle for the others.
    Reference,
    /// One scenario at a time.
    Scalar,
    /// Many boards at once in SIMD lanes, and `Scalar` for what those cannot hold.
    Lanes,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        lookup("engine", name, Self::ALL.iter().map(|&engine| (engine.name(), engine)))
    }
}

/// An engine, and a back end that the processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EngineChoice {
    pub engine: Engine,
    pub backend: Simd,
}

/// With the widest back end.
impl From<Engine> for EngineChoice {
    fn from(engine: Engine) -> Self {
        Self { engine, backend: Simd::widest() }
    }
}

impl EngineChoice {
    /// How many boards run side by side.
    pub(crate) fn lanes(self) -> usize {
        self.backend.lanes()
    }
}

/// The instructions that the fast engines use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Simd {
    /// 16 lanes, on any processor.
    Portable,
    /// 32 lanes, on x86-64 with AVX2.
    Avx2,
    /// 64 lanes, on x86-64 with AVX-512.
    Avx512,
}

impl FromStr for Simd {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        lookup("back end", name, Self::ALL.iter().map(|&backend| (backend.name(), backend)))
    }
}

impl Simd {
    /// Every back end, narrowest first.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn widest() -> Self {
        Self::available().last().unwrap_or(Self::Portable)
    }

    pub(crate) fn available() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|backend| backend.is_available())
    }

    /// Whether the processor has all the instructions that the back end uses. Its `unsafe` code relies on this. BMI1, BMI2, LZCNT and
    /// POPCNT speed up the work on sets of bits.
    #[cfg(target_arch = "x86_64")]
    pub(crate) fn is_available(self) -> bool {
        use std::arch::is_x86_feature_detected as has;
        match self {
            Self::Portable => true,
            Self::Avx2 => has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt"),
            Self::Avx512 => Self::Avx2.is_available() && has!("avx512f") && has!("avx512bw") && has!("avx512vl"),
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub(crate) fn is_available(self) -> bool {
        self == Self::Portable
    }

    /// How many boards run side by side.
    pub(crate) const fn lanes(self) -> usize {
        match self {
            Self::Portable => 16,
            Self::Avx2 => 32,
            Self::Avx512 => 64,
        }
    }
}
