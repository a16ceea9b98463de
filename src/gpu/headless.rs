//! Opens devices for work that needs no window. Opening one is slow, so the adapters and the
//! working devices are cached for the whole process, and all callers share them.

use super::Gpu;
use super::adapter::{Adapter, Adapters};
use super::device::locked;
use crate::Result;
use std::sync::{Arc, Mutex, MutexGuard};

struct Cache {
    adapters: Option<Arc<Adapters>>,
    devices: Vec<Gpu>,
}

const EMPTY: Cache = Cache {
    adapters: None,
    devices: Vec::new(),
};

/// Locks the cache, and empties it if one of its devices has failed.
fn lock_healthy_cache() -> MutexGuard<'static, Cache> {
    static CACHE: Mutex<Cache> = Mutex::new(EMPTY);
    let mut cache = locked(&CACHE);
    if cache.devices.iter().any(|gpu| gpu.check().is_err()) {
        *cache = EMPTY;
    }
    cache
}

/// Drops the cached devices and adapters, so that a lost GPU can be opened again. DX12 cannot do
/// that while a handle to the old device or adapter lives. The cache cannot do this by itself,
/// because an idle device does not notice that it is lost.
pub(crate) fn release() {
    *lock_healthy_cache() = EMPTY;
}

pub(crate) fn adapters() -> Arc<Adapters> {
    lock_healthy_cache()
        .adapters
        .get_or_insert_with(|| Arc::new(Adapters::headless()))
        .clone()
}

/// Returns the adapter's cached device, which is opened first if there is none.
pub(crate) fn open(adapter: &Adapter) -> Result<Gpu> {
    let mut cache = lock_healthy_cache();
    if let Some(gpu) = cache
        .devices
        .iter()
        .find(|gpu| gpu.name() == adapter.name())
    {
        return Ok(gpu.clone());
    }
    let gpu = Gpu::open(adapter)?;
    cache.devices.push(gpu.clone());
    Ok(gpu)
}

impl Gpu {
    /// Returns a device on the best adapter that opens, among those whose names contain `name`.
    pub fn headless(name: Option<&str>) -> Result<Self> {
        let adapters = adapters();
        // The matching adapters come best first.
        let mut opened = adapters.matching(name)?.map(open);
        let best = opened.next().expect("at least one adapter matches");
        best.or_else(|error| opened.find_map(Result::ok).ok_or(error))
    }
}
