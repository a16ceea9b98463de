//! Starts a census, which runs beside the worker so that the board can run on.

use super::Player;
use super::recovery::catching;
use crate::census::Census;
use crate::playback::worker::protocol::Event;
use crate::progress::Progress;
use crate::{Error, Result, census};
use std::sync::Arc;

impl Player {
    pub(super) fn start_census(&mut self, counting: &Progress, copying: &Progress) -> Result<()> {
        let timeline = self.session.timeline_mut();
        census::check_rule(timeline.simulation().rule)?;
        let world = timeline.snapshot(timeline.now(), copying)?.world;
        let (mailbox, progress) = (self.mailbox.clone(), counting.clone());
        // In a pool of its own, or the engine's passes would queue behind it.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
        let pool = pool.build().map_err(|error| Error::machine(format!("cannot start threads: {error}")))?;
        pool.spawn(move || {
            let census = catching(|| Census::take(&world, &progress)).map(Arc::new);
            mailbox.post(|update| update.events.push(Event::Counted(progress, census)));
        });
        Ok(())
    }
}
