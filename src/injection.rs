//! Faults on request, for the tests. Only their builds have the `fault-injection` feature.
//!
//! `SOUPGLASS_FAULT` lists them, with commas between. `name:N` strikes at the Nth chance and `name:N+` from then on.
//! `name@TEXT`, which may also have a count, has a chance only at places whose description contains the text.

/// Counts one chance for the fault of this name, and says whether it strikes.
pub(crate) fn should_inject(name: &str) -> bool {
    strikes_at(name, "")
}

#[cfg(not(feature = "fault-injection"))]
pub(crate) fn strikes_at(_name: &str, _place: &str) -> bool {
    false
}

#[cfg(feature = "fault-injection")]
pub(crate) use planned::strikes_at;

#[cfg(feature = "fault-injection")]
mod planned {
    use std::ops::RangeInclusive;
    use std::sync::LazyLock;
    use std::sync::atomic::AtomicU64;
    use std::sync::atomic::Ordering::Relaxed;

    struct Fault {
        name: String,
        place: String,
        should_inject: RangeInclusive<u64>,
        chances: AtomicU64,
    }

    impl Fault {
        fn parse(text: &str) -> Option<Self> {
            let (text, count) = text.split_once(':').unwrap_or((text, "1+"));
            let (name, place) = text.split_once('@').unwrap_or((text, ""));
            let first = count.trim_end_matches('+').parse().ok()?;
            let last = if count.ends_with('+') { u64::MAX } else { first };
            Some(Self {
                name: name.into(),
                place: place.into(),
                should_inject: first..=last,
                chances: AtomicU64::new(0),
            })
        }
    }

    pub(crate) fn strikes_at(name: &str, place: &str) -> bool {
        static PLAN: LazyLock<Vec<Fault>> = LazyLock::new(|| {
            std::env::var("SOUPGLASS_FAULT").unwrap_or_default().split(',').filter_map(Fault::parse).collect()
        });
        let mut faults = PLAN.iter().filter(|fault| fault.name == name && place.contains(&fault.place));
        faults.any(|fault| {
            let chance = fault.chances.fetch_add(1, Relaxed) + 1;
            if chance == *fault.should_inject.start() {
                log::warn!("injected the fault {name}");
            }
            fault.should_inject.contains(&chance)
        })
    }
}
