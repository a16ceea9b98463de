//! A running board without a window: its timeline, edits, live comparison, saving, and the thread they run on.

mod analysis;
mod answer;
mod backup;
mod bookmark;
mod busiest;
mod clipboard;
mod clock;
mod contest;
mod death;
mod differences;
mod edit;
mod export;
mod flood_colours;
mod layers;
mod mailbox;
mod pacing;
mod passes;
mod player;
mod presenter;
mod protocol;
mod race;
mod replaced;
mod reshape;
mod saving;
mod session;
mod setup;
#[cfg(test)]
mod tests;
mod timeline;
mod track;
mod verify;
mod worker;

pub(crate) use analysis::Ending;
pub(crate) use answer::AnswerFile;
pub(crate) use backup::Backup;
pub(crate) use bookmark::Bookmark;
pub(crate) use clipboard::as_text;
pub(crate) use clock::Clock;
pub(crate) use contest::{Contest, Solve};
pub(crate) use death::Fate;
pub(crate) use edit::{Cover, Edit, MAX_CLIPBOARD_CELLS, lacking};
pub(crate) use export::{ImageExport, Recording, Shot, area_of_all_frames, save_image};
pub(crate) use flood_colours::{DEATH_LEGEND, PASS_LEGEND};
pub(crate) use mailbox::{Mailbox, News};
pub(crate) use pacing::Speed;
pub(crate) use passes::PassReport;
pub(crate) use player::{Check, Opening, Parting, Player, Summary};
pub(crate) use protocol::{
    AtEnd, BoardId, Class, Command, Consent, Event, Exhibit, Frame, FrameRequest, Outcome, Reply, Request, RequestId,
    Save, Status, Subject, Task,
};
pub(crate) use race::{Lead, RaceReport, Standing};
pub(crate) use reshape::Reshape;
pub(crate) use saving::BoardFile;
pub(crate) use session::Session;
pub(crate) use setup::Setup;
pub(crate) use timeline::{Origin, Timeline};
pub(crate) use track::Track;
pub(crate) use verify::{LiveMismatch, Verification};
pub(crate) use worker::Worker;
