//! Injects faults on request, so that tests can reach the code that handles them. Only test builds
//! have the `fault-injection` feature; in other builds no fault ever occurs.
//!
//! `SOUPGLASS_FAULT` lists the faults, separated by commas. Each time that the code asks about a
//! fault is one *chance* for it. `name` occurs at every chance, `name:N` only at the Nth, and
//! `name:N+` from the Nth on. `name@TEXT`, which may also have a count, has a chance only at places
//! whose description contains the text.

/// Counts one chance for the fault of this name, and returns whether the fault occurs.
pub(crate) fn should_inject(name: &str) -> bool {
    should_inject_at(name, "")
}

#[cfg(not(feature = "fault-injection"))]
pub(crate) fn should_inject_at(_name: &str, _place: &str) -> bool {
    false
}

#[cfg(feature = "fault-injection")]
pub(crate) use planned::should_inject_at;

#[cfg(feature = "fault-injection")]
mod planned {
    use std::ops::RangeInclusive;
    use std::sync::LazyLock;
    use std::sync::atomic::AtomicU64;
    use std::sync::atomic::Ordering::Relaxed;

    /// One entry of `SOUPGLASS_FAULT`.
    struct Fault {
        name: String,
        place: String,
        /// The chances at which the fault occurs, counted from 1.
        occurs_at: RangeInclusive<u64>,
        /// The number of chances that the fault has had so far.
        chances: AtomicU64,
    }

    impl Fault {
        fn parse(text: &str) -> Option<Self> {
            let (text, count) = text.split_once(':').unwrap_or((text, "1+"));
            let (name, place) = text.split_once('@').unwrap_or((text, ""));
            let first = count.trim_end_matches('+').parse().ok()?;
            let last = if count.ends_with('+') {
                u64::MAX
            } else {
                first
            };
            Some(Self {
                name: name.into(),
                place: place.into(),
                occurs_at: first..=last,
                chances: AtomicU64::new(0),
            })
        }
    }

    /// Counts one chance for the named fault at `place`, and returns whether the fault occurs.
    pub(crate) fn should_inject_at(name: &str, place: &str) -> bool {
        static PLAN: LazyLock<Vec<Fault>> = LazyLock::new(|| {
            std::env::var("SOUPGLASS_FAULT")
                .unwrap_or_default()
                .split(',')
                .filter_map(Fault::parse)
                .collect()
        });
        let mut faults = PLAN
            .iter()
            .filter(|fault| fault.name == name && place.contains(&fault.place));
        faults.any(|fault| {
            let chance = fault.chances.fetch_add(1, Relaxed) + 1;
            if chance == *fault.occurs_at.start() {
                log::warn!("injected the fault {name}");
            }
            fault.occurs_at.contains(&chance)
        })
    }
}
