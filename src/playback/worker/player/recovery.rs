//! Keeps the worker thread going after an error, a panic or a lost GPU device. The [`Player`] does
//! its work through `attempt`, which repairs the board before anything else is done to it. To
//! *repair* the board is to compute it again on a new engine, from the last *checkpoint* (a stored
//! copy of the board) and the changes recorded since.

use super::Player;
use crate::crash::catching;
use crate::error::Cause;
use crate::gpu::Gpu;
use crate::playback::compare::comparer::CompareKind;
use crate::playback::session::Session;
use crate::playback::timeline::Origin;
use crate::playback::timeline::setup::Setup;
use crate::playback::worker::protocol::Event;
use crate::playback::worker::transport::RunState;
use crate::progress::Progress;
use crate::render::View;
use crate::{EngineKind, ErrorKind, Result};

/// Starts the first board. If the window's device is lost meanwhile, the board starts on the CPU instead,
/// unless it is too large to keep a copy of. The engine that it moves back to, once the window has a new
/// device, is then returned too.
pub(super) fn first_session(
    origin: Origin,
    setup: &mut Setup,
    view: View,
    progress: &Progress,
) -> Result<(Session, Option<EngineKind>)> {
    let spare = origin.copy_within(setup.history_cap / 2);
    let error = match Session::new(origin, setup.clone(), view, progress) {
        Ok(session) => return Ok((session, None)),
        Err(error) => error,
    };
    let is_lost = setup
        .options
        .gpu
        .take_if(|gpu| gpu.check().is_err())
        .is_some();
    let Some(origin) = spare.filter(|_| is_lost) else {
        return Err(error);
    };
    let chosen = std::mem::replace(&mut setup.options.kind, EngineKind::Cpu);
    let session = Session::new(origin, setup.clone(), view, progress)?;
    Ok((session, Some(chosen)))
}

impl Player {
    /// Runs `work` with panics caught, queues the document's notices for the window, and repairs
    /// the board if a failure has left it in need of that.
    pub(super) fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let result = catching(|| work(self));
        self.outbox
            .events
            .extend(self.document.notices.drain(..).map(Event::Notice));
        let has_panicked = result
            .as_ref()
            .is_err_and(|error| error.typed_cause() == Cause::Panic);
        if has_panicked {
            self.transport.set_state(RunState::Paused);
        }
        if result.is_err() && self.document.session.timeline.needs_repair() {
            self.repair(has_panicked);
        }
        result
    }

    /// Switches to the window's new device, or to none, and lets go of the old one.
    pub(super) fn change_display(&mut self, gpu: Option<Gpu>) -> Result<()> {
        // A race and the pass view have engines of their own, which may be on the old device, so
        // the race is stopped and the view is reset.
        self.stop_comparing(CompareKind::Race);
        self.document.session.set_view(self.document.session.view());
        let timeline = &mut self.document.session.timeline;
        let follows_window = timeline.setup().options.adapter.is_none();
        timeline.use_device(gpu.clone().filter(|_| follows_window));
        self.frames.display = gpu;
        self.frames.forget();
        if self.document.session.timeline.needs_repair() {
            self.repair(false);
        }
        // While there was no working device, the repair may have moved the board to another engine.
        if let Some(kind) = self
            .displaced_engine
            .take_if(|_| self.frames.display.is_some())
        {
            let timeline = &mut self.document.session.timeline;
            timeline.set_engine(
                timeline.setup().options.with_kind(kind),
                &Progress::default(),
            )?;
        }
        Ok(())
    }

    /// Replays the board from its last checkpoint, and tells the user. It tries the chosen engine,
    /// then the CPU engine, and then the reference engine.
    fn repair(&mut self, has_panicked: bool) {
        let timeline = &self.document.session.timeline;
        let (mut goal, simulation) = (timeline.now(), timeline.simulation());
        let has_lost_device = simulation.has_lost_its_device();
        if has_lost_device
            && self
                .frames
                .display
                .as_ref()
                .is_none_or(|gpu| gpu.check().is_err())
        {
            self.displaced_engine
                .get_or_insert(timeline.setup().options.kind);
        }
        let kinds = [
            timeline.setup().options.kind,
            EngineKind::Cpu,
            EngineKind::Reference,
        ];
        let kinds: Vec<EngineKind> = kinds
            .into_iter()
            .filter(|kind| kind.suits(simulation.rule, simulation.edges))
            .collect();

        let mut progress = Progress::default();
        self.outbox.announce("Recovering", &progress, false);
        let mut failure = None;
        for kind in kinds {
            let timeline = &mut self.document.session.timeline;
            let mut repaired = catching(|| timeline.repair(goal, kind, &progress));
            if repaired
                .as_ref()
                .is_err_and(|error| error.kind() == ErrorKind::Cancelled)
            {
                // A cancelled repair leaves the board at the generation that it has reached. If a
                // change was cut short, a second repair takes that change back.
                (goal, progress) = (timeline.now(), Progress::default());
                repaired = if timeline.needs_repair() {
                    catching(|| timeline.repair(goal, kind, &progress))
                } else {
                    Ok(())
                };
            }
            failure = repaired.err();
            if failure.is_none() {
                break;
            }
        }
        self.outbox.mailbox.post(|update| update.task = None);

        let (step, generation) = (
            self.document.session.timeline.simulation().rule.step_name(),
            self.document.session.timeline.generation(),
        );
        if let Some(error) = failure {
            self.document.session.timeline.give_up_repair();
            self.transport.set_state(RunState::Paused);
            self.frames.give_up(self.document.session.picture_version());
            self.counting
                .give_up(self.document.session.timeline.version());
            self.outbox.events.push(Event::Failed(
                error.within("the board could not be recovered, and may be wrong"),
            ));
        } else if has_lost_device {
            log::warn!("the GPU device was lost; recovered {step} {generation}");
            self.outbox.notify(format!(
                "the GPU device was lost; recovered {step} {generation} from the last checkpoint"
            ));
        } else if has_panicked {
            self.outbox.notify(format!(
                "recovered {step} {generation} from the last checkpoint; your work can be saved"
            ));
        }
    }
}
