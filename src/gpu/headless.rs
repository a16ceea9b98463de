//! Devices that need no window. Opening one is slow, so a working device is shared by all who ask for it.

use super::Gpu;
use super::adapter::{Adapter, Adapters};
use crate::Result;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

struct Cache {
    adapters: Option<Arc<Adapters>>,
    devices: Vec<Gpu>,
}

const EMPTY: Cache = Cache { adapters: None, devices: Vec::new() };

/// Locks the cache, and empties it if one of its devices has failed.
fn cache() -> MutexGuard<'static, Cache> {
    static CACHE: Mutex<Cache> = Mutex::new(EMPTY);
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    if cache.devices.iter().any(|gpu| gpu.check().is_err()) {
        *cache = EMPTY;
    }
    cache
}

/// Drops the cached devices and adapters. DX12 cannot open a lost GPU again while either kind of handle to it lives,
/// and an idle device does not notice that it is lost.
pub(crate) fn release() {
    *cache() = EMPTY;
}

pub(crate) fn adapters() -> Arc<Adapters> {
    cache().adapters.get_or_insert_with(|| Arc::new(Adapters::headless())).clone()
}

pub(crate) fn open(adapter: &Adapter) -> Result<Gpu> {
    let mut cache = cache();
    if let Some(gpu) = cache.devices.iter().find(|gpu| gpu.name() == adapter.name()) {
        return Ok(gpu.clone());
    }
    let gpu = Gpu::open(adapter)?;
    cache.devices.push(gpu.clone());
    Ok(gpu)
}

impl Gpu {
    /// Opens the best adapter that will open, of those with `name` in their names.
    pub fn headless(name: Option<&str>) -> Result<Self> {
        let adapters = adapters();
        let mut opened = adapters.matching(name)?.map(open);
        let best = opened.next().expect("at least one adapter matches");
        best.or_else(|error| opened.find_map(Result::ok).ok_or(error))
    }
}
