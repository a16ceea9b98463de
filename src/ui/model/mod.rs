//! Defines `Model`, the window's state, in parts that each have one job. The board itself belongs
//! to the *worker* thread, and the model has only the worker's last reports on it.
//!
//! `apply` hands each action of the user to a part, and `updates` does so for each report of the
//! worker. `queries` answers the widgets' questions, and `requests` queues what goes out to the
//! worker and the window. `viewport` moves the camera, `tools` and `editing` turn the pointer into
//! edits, and `files` and `export` open and save. `ambient` runs the window while nobody is at the
//! keys. The other files hold the state of one piece of the interface each.
//!
//! A job that spans several parts borrows just those, as [`Editor`] does.

pub(super) mod ambient;
mod apply;
pub(super) mod census;
pub(super) mod comparing;
pub(super) mod dialogs;
mod editing;
mod export;
mod files;
mod labels;
pub(super) mod layout;
mod messages;
mod queries;
mod requests;
mod rules;
pub(super) mod search;
pub(super) mod tools;
mod updates;
mod viewport;

use super::action::Tab;
use super::preferences::Preferences;
use crate::Fill;
use crate::playback::{Command, CompareKind, Frame, Status};
use crate::render::{Camera, View};
use crate::rule::Dynamics;
use ambient::Ambient;
use census::{CensusActions, CensusPanel};
use comparing::ComparePanel;
use dialogs::Dialogs;
use editing::Editor;
use export::{Export, ImageSource};
use files::FileActions;
use labels::Labels;
use layout::Layout;
use messages::Messages;
use requests::Requests;
use rules::RuleHistory;
use search::{SearchActions, SearchPanel};
use tools::Tools;
use viewport::Viewport;

/// The facts about this computer that decide which choices the interface offers.
#[derive(Clone, Default)]
pub(crate) struct Machine {
    /// The names of the GPU adapters.
    pub adapters: Vec<String>,
    /// The bytes of memory that were free when the window opened.
    pub free_memory: u64,
    /// The most bytes of text that other programs can take from the clipboard.
    pub clipboard_bytes: usize,
}

/// The window's state. Widgets read it, and `apply` and `handle_update` change it.
pub(crate) struct Model {
    /// The worker's last report on the board.
    pub status: Status,
    /// The worker's last pictures of the board.
    pub frame: Frame,
    pub machine: Machine,
    pub preferences: Preferences,
    pub layout: Layout,
    pub requests: Requests,
    pub messages: Messages,
    pub dialogs: Dialogs,
    pub viewport: Viewport,
    pub tools: Tools,
    pub export: Export,
    pub census: CensusPanel,
    pub search: SearchPanel,
    pub compare: ComparePanel,
    pub rules: RuleHistory,
    /// The state of ambient mode, while it is on.
    pub ambient: Option<Ambient>,
}

impl Model {
    pub fn new(
        status: Status,
        mut layout: Layout,
        mut preferences: Preferences,
        machine: Machine,
    ) -> Self {
        if let Some((path, _)) = &status.file {
            preferences.note_file(path);
        }
        if matches!(
            status.compare.kind(),
            CompareKind::Race | CompareKind::Expected
        ) || status.view == View::Pass
        {
            layout.tab = Tab::Compare;
        }
        let chosen_race = status.compare.race().map(|race| race.asked);
        let mut model = Self {
            ambient: None,
            rules: RuleHistory::default(),
            compare: ComparePanel {
                chosen_race,
                scaling: None,
                difference_index: 0,
                has_gpu: !machine.adapters.is_empty(),
            },
            viewport: Viewport::new(status.extent, status.size.is_some(), [1000.0, 700.0]),
            status,
            frame: Frame::default(),
            machine,
            preferences,
            layout,
            requests: Requests::default(),
            messages: Messages::default(),
            dialogs: Dialogs::default(),
            tools: Tools::default(),
            export: Export::default(),
            census: CensusPanel::default(),
            search: SearchPanel::default(),
        };
        if layout.starts_ambient {
            model.viewport.open_up_close(1.0);
            model.ambient = Some(Ambient::new(model.viewport.camera, model.status.board));
        }
        model
    }

    fn editor(&mut self) -> Editor<'_> {
        let Self {
            tools,
            viewport,
            requests,
            messages,
            dialogs,
            status,
            machine,
            ..
        } = self;
        Editor {
            tools,
            viewport,
            requests,
            messages,
            dialogs,
            status,
            clipboard_bytes: machine.clipboard_bytes,
        }
    }

    fn files(&mut self) -> FileActions<'_> {
        let image = ImageSource::new(
            &self.status,
            &self.viewport,
            &self.tools,
            &self.preferences,
            self.layout,
        );
        let Self {
            dialogs,
            requests,
            export,
            ..
        } = self;
        let (status, preferences, scaling) = (
            &self.status,
            &self.preferences,
            self.compare.scaling.as_ref(),
        );
        FileActions {
            dialogs,
            requests,
            export,
            image,
            status,
            preferences,
            scaling,
            search: self.search.record(),
        }
    }

    fn search_actions(&mut self) -> SearchActions<'_> {
        SearchActions {
            search: &mut self.search,
            viewport: &mut self.viewport,
            requests: &mut self.requests,
            messages: &mut self.messages,
            status: &self.status,
        }
    }

    fn census_actions(&mut self) -> CensusActions<'_> {
        let labels = Labels::new(&self.frame, &self.tools, &self.viewport);
        let Self {
            census,
            viewport,
            requests,
            messages,
            ..
        } = self;
        CensusActions {
            census,
            viewport,
            requests,
            messages,
            status: &self.status,
            labels,
        }
    }

    /// Starts ambient mode. It ends any comparison, and runs the board with trails unless the user has
    /// chosen a view that is as good to look at.
    fn start_ambient(&mut self) {
        for command in [
            Command::Race(None),
            Command::Lockstep(false),
            Command::Expect(None),
        ] {
            self.requests.send(command);
        }
        self.requests.send(Command::View(
            match (self.status.rule.dynamics(), self.status.view) {
                (Dynamics::Stepping, View::Age) | (Dynamics::Flooding, View::Density) => {
                    self.status.view
                }
                (Dynamics::Stepping, _) => View::Trails,
                (Dynamics::Flooding, _) => View::DeathTime,
            },
        ));
        self.requests.send(Command::Play);
        (
            self.tools.selection,
            self.tools.floating,
            self.tools.pointer,
        ) = (None, None, None);
        self.ambient = Some(Ambient::new(self.viewport.camera, self.status.board));
    }

    /// Ends ambient mode if it is on, and brings the panels back.
    fn stop_ambient(&mut self) {
        if self.ambient.take().is_some() {
            self.layout.shows_panel = true;
            // Setting the view again lets the engine drop what the surveys needed.
            self.requests.send(Command::View(self.status.view));
        }
    }

    /// Moves ambient mode on to the time `now`, for a frame of `seconds`.
    pub fn advance_ambient(&mut self, now: f64, seconds: f64) {
        if let Some(ambient) = &mut self.ambient {
            ambient.advance(
                [now, seconds],
                &self.status,
                &mut self.viewport,
                &mut self.requests,
            );
        }
    }

    /// Ends any drag, and ambient mode, if a modal dialog is open. The dialog takes all input.
    fn yield_to_dialog(&mut self) {
        if self.dialogs.question.is_some() {
            self.stop_ambient();
            self.tools.cancel_gesture();
        }
    }

    /// Tells the camera whether the board is hexagonal, and gives a new board its first camera.
    /// That is the one saved in its file, a close-up for a large soup or an empty board, or else
    /// one that fits the
    /// board. The size of the pane that shows the board must be set first.
    pub fn open_camera(&mut self) {
        self.viewport.set_hexagonal(self.status.rule.is_hexagonal());
        if !std::mem::take(&mut self.viewport.is_new) {
            return;
        }
        let is_soup = self
            .status
            .recipe
            .is_some_and(|recipe| recipe.fill == Fill::Random)
            && self.status.rule.dynamics() == Dynamics::Stepping;
        let is_empty = self
            .status
            .recipe
            .is_some_and(|recipe| recipe.fill == Fill::Empty)
            && self.status.population == 0;
        // The file may have been run further since its camera was saved, so the pattern may have
        // left that camera's view.
        let sees_pattern = |camera: &Camera| {
            camera
                .visible(self.viewport.size)
                .area
                .intersection(self.status.extent)
                .is_some()
        };
        match self.status.saved_camera.filter(sees_pattern) {
            Some(camera) => self.viewport.open_at(camera),
            None if is_soup && self.status.compare.race().is_none() => {
                self.viewport.open_up_close(self.tools.pixels_per_point)
            }
            None if is_empty => self.viewport.open_for_drawing(self.tools.pixels_per_point),
            None => {}
        }
    }
}
