//! Devices that need no window. Opening is slow, so a working one is shared by all who ask for it.

use super::{Gpu, adapter};
use crate::Result;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// Each with its adapter's description. Those that have failed are let go.
fn open_devices() -> MutexGuard<'static, Vec<(String, Gpu)>> {
    static OPEN: Mutex<Vec<(String, Gpu)>> = Mutex::new(Vec::new());
    let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
    open.retain(|(_, gpu)| gpu.check().is_ok());
    open
}

/// The best first.
pub(crate) fn adapters() -> &'static [wgpu::Adapter] {
    static ADAPTERS: OnceLock<Vec<wgpu::Adapter>> = OnceLock::new();
    ADAPTERS.get_or_init(|| adapter::list(&adapter::headless_instance()))
}

pub(crate) fn open(adapter: &wgpu::Adapter) -> Result<Gpu> {
    let (mut open, description) = (open_devices(), adapter::describe(&adapter.get_info()));
    if let Some((_, gpu)) = open.iter().find(|(known, _)| *known == description) {
        return Ok(gpu.clone());
    }
    let gpu = Gpu::open(adapter)?;
    open.push((description, gpu.clone()));
    Ok(gpu)
}

impl Gpu {
    /// Opens the best adapter that will open, of those with `name` in theirs.
    pub fn headless(name: Option<&str>) -> Result<Self> {
        let mut opened = adapter::matching(adapters(), name)?.into_iter().map(open);
        let best = opened.next().expect("at least one matches");
        best.or_else(|error| opened.find_map(Result::ok).ok_or(error))
    }
}
