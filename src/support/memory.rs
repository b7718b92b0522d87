//! How much memory the rows of a job may take.

use super::text::shown_bytes;
use super::{Remedy, Result, refuse};

/// Where the system does not say what it has.
const ASSUMED_BYTES: u64 = 1 << 40;

/// Refuses rows that would leave less than a quarter of the memory that this process may have.
pub(crate) fn check_rows_fit(bytes: u128) -> Result<()> {
    let available = u128::from(limits().into_iter().flatten().min().unwrap_or(ASSUMED_BYTES));
    if bytes > available / 4 * 3 {
        let [needed, available] = [bytes, available].map(shown_bytes);
        refuse!(Remedy::UseFolder => "the rows take {needed} of memory or more, which is too much of the {available} that there is");
    }
    Ok(())
}

/// The limits on the process and on its container, and the machine's memory.
#[cfg(target_os = "linux")]
fn limits() -> Vec<Option<u64>> {
    use rustix::process::{Resource, getrlimit};
    let container = std::fs::read_to_string("/sys/fs/cgroup/memory.max").ok().and_then(|text| text.trim().parse().ok());
    let machine = rustix::system::sysinfo();
    let installed = (u128::from(machine.totalram) + u128::from(machine.totalswap)) * u128::from(machine.mem_unit);
    vec![getrlimit(Resource::As).current, getrlimit(Resource::Data).current, container, installed.try_into().ok()]
}

#[cfg(not(target_os = "linux"))]
fn limits() -> Vec<Option<u64>> {
    Vec::new()
}
