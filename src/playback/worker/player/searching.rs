//! Carries out the [`Player`]'s commands for soup searches: it starts a search beside the board, and
//! opens the soup of a find.

use super::Player;
use crate::playback::document::Consent;
use crate::playback::search;
use crate::playback::timeline::Origin;
use crate::playback::worker::pacing::Speed;
use crate::playback::worker::protocol::{Event, Reply, Request, SoupGoal};
use crate::progress::Progress;
use crate::search::{Record, Search};
use crate::{EngineKind, Result, threads};
use std::sync::Arc;
use std::thread::JoinHandle;

/// The time that a soup takes to play to its goal, unless that needs less than [`LEAST_SPEED`].
const PLAYING_SECONDS: f64 = 4.0;
const LEAST_SPEED: f64 = 60.0;
/// The speed of a soup that has no goal, since it never settles.
const ENDLESS_SPEED: f64 = 500.0;

/// The thread of a search. Dropping it stops the search and waits for it, because the search may be
/// using a GPU.
pub(super) struct SearchThread(Progress, Option<JoinHandle<()>>);

impl Drop for SearchThread {
    fn drop(&mut self) {
        self.0.cancel();
        let _ = self.1.take().map(JoinHandle::join);
    }
}

impl Player {
    /// Starts a search, after ending any other.
    pub(super) fn start_search(
        &mut self,
        request: &Request,
        record: &Arc<Record>,
        engine: EngineKind,
    ) -> Result<()> {
        self.search = None;
        let options = self
            .document
            .session
            .timeline
            .setup()
            .options
            .with_kind(engine);
        let (id, progress, record) = (request.id, request.progress.clone(), record.clone());
        let mailbox = self.outbox.mailbox.clone();
        let post = move |event: Event| {
            mailbox.post(|update| {
                // A report replaces any that the window has not taken yet.
                if matches!(event, Event::Searched(_)) {
                    (update.events).retain(|older| !matches!(older, Event::Searched(_)));
                }
                update.events.push(event);
            })
        };
        let work = move || {
            let options = match engine {
                EngineKind::Cpu => options,
                _ => options.with_unshared_device(),
            };
            let report = |report| post(Event::Searched(Arc::new(report)));
            let result =
                crate::crash::catching(|| search::run(&record, &options, &progress, report));
            post(Event::Finished(id, result.map(|()| Reply::Nothing).into()));
        };
        let thread = threads::spawn("search", work)?;
        self.search = Some(SearchThread(request.progress.clone(), Some(thread)));
        Ok(())
    }

    /// Replaces the board with a soup, and plays it to `goal`.
    pub(super) fn open_soup(
        &mut self,
        (search, soup): (&Search, &str),
        goal: &SoupGoal,
        consent: Consent,
        progress: &Progress,
    ) -> Result<Reply> {
        let (last_generation, reply) = match goal {
            SoupGoal::Object(apgcode) => {
                let sighting = search.sighting(soup, apgcode, progress)?;
                (Some(sighting.generation), Reply::Sighting(sighting))
            }
            &SoupGoal::Generation(generation) => (Some(generation.into()), Reply::Nothing),
            SoupGoal::Never => (None, Reply::Nothing),
        };
        let origin = Origin::World(search.named_world(soup)?);
        self.replace_board(|document| {
            document.open_untitled(origin, consent.to_lose_work, progress)
        })?;
        self.stop_comparing(self.document.session.comparer.kind());
        let speed = last_generation.map_or(ENDLESS_SPEED, |last| last as f64 / PLAYING_SECONDS);
        (self.transport).run_until(last_generation, Speed(speed.round().max(LEAST_SPEED)));
        Ok(reply)
    }
}
