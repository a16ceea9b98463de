//! Provides `Rig`, which joins the window's `Model` to the `Player` that normally runs on the
//! worker thread. The tests drive both on one thread, so the player works only when a test says so.
//!
//! The player's clock is fake. It advances when it is read, when an engine works, and when a test
//! waits. The engines are wrapped in a hook through which a test can inject faults.

use crate::board::Rect;
use crate::playback::{
    Backup, BoardFile, Clock, Command, Edit, Event, Mailbox, Origin, Outcome, Player, Setup, Speed,
    StartupOptions,
};
use crate::progress::Progress;
use crate::render::{Position, View};
use crate::testing::{Stage, Tampered, spoil};
use crate::ui::{Action, Effect, Layout, Machine, Model};
use crate::{Cell, EngineKind, Error, Recipe, Result, Simulation, World, format};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tempfile::TempDir;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InjectedFault {
    /// Cancels every request, as if the user had pressed Escape.
    Cancel,
    Error,
    /// Damages a cell, and then panics.
    Panic,
}

/// The fault that a test has planned.
#[derive(Default)]
struct Plan {
    /// The fault, and the number of the engine's steps, writes and solves that come before it.
    fault: Option<(InjectedFault, u32)>,
    /// The progress of every request that has been sent, through which they can be cancelled.
    requests: Vec<Progress>,
}

/// Counts down to the planned fault, and injects it when it is due.
fn tamper(plan: &Mutex<Plan>, simulation: &mut Simulation) -> Result<()> {
    let mut plan = plan.lock().unwrap();
    let Some((fault, delay)) = plan.fault.take() else {
        return Ok(());
    };
    match fault {
        _ if delay > 0 => plan.fault = Some((fault, delay - 1)),
        InjectedFault::Cancel => plan.requests.iter().for_each(Progress::cancel),
        InjectedFault::Error => return Err(Error::machine("an injected error")),
        InjectedFault::Panic => {
            drop(plan);
            spoil(simulation, 1, 1, Cell::Alive)?;
            // Unlike `panic!`, this prints nothing.
            std::panic::resume_unwind(Box::new("an injected panic"));
        }
    }
    Ok(())
}

pub struct Rig {
    pub model: Model,
    pub player: Player,
    pub folder: Arc<TempDir>,
    /// The outcomes of the requests that have ended, in order.
    pub outcomes: Vec<Outcome>,
    /// The effects that the rig does not carry out, such as file dialogs and use of the clipboard.
    pub effects: Vec<Effect>,
    mailbox: Arc<Mailbox>,
    plan: Arc<Mutex<Plan>>,
    time: Arc<Mutex<Instant>>,
}

/// Returns a function that shows one frame of the interface, for egui_kittest.
pub fn interface() -> impl FnMut(&mut egui::Ui, &mut Model) {
    let mut interface = crate::ui::Interface::default();
    let mut has_fonts = false;
    move |ui, model| {
        // New fonts take effect in the next frame.
        if std::mem::replace(&mut has_fonts, true) {
            interface.show(ui, model);
        } else {
            crate::ui::apply_style(ui.ctx());
            ui.ctx().request_repaint();
        }
    }
}

pub fn new_folder() -> Arc<TempDir> {
    Arc::new(tempfile::tempdir().unwrap())
}

impl Rig {
    pub fn generated(recipe: Recipe) -> Self {
        Self::new(Origin::Recipe(recipe), None, new_folder(), |_| {})
    }

    /// Creates a rig that has opened a temporary file with this name and text.
    pub fn opened(name: &str, text: &str) -> Self {
        let folder = new_folder();
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        let mut loaded = format::Reading::of_file(
            &path,
            &format::ReadOptions {
                lossy: true,
                ..Default::default()
            },
        )
        .unwrap();
        let file = BoardFile::opened(path, &mut loaded);
        Self::new(Origin::World(loaded.world), file, folder, |_| {})
    }

    /// Creates a rig whose board is paused. `adjust` can change the player's setup first.
    pub fn new(
        origin: Origin,
        file: Option<BoardFile>,
        folder: Arc<TempDir>,
        adjust: impl FnOnce(&mut Setup),
    ) -> Self {
        let (plan, time) = (
            Arc::<Mutex<Plan>>::default(),
            Arc::new(Mutex::new(Instant::now())),
        );
        let kind = if origin.edges() == crate::Edges::Unbounded {
            EngineKind::Hashlife
        } else {
            EngineKind::Cpu
        };
        let mut setup = Setup::new(kind.into(), 1 << 24);
        let ticking = time.clone();
        setup.clock = Clock::new(move || {
            let mut time = ticking.lock().unwrap();
            *time += Duration::from_millis(1);
            *time
        });
        let (planned, computing) = (plan.clone(), time.clone());
        setup.start_engine = Arc::new(move |world, options, progress| {
            let (plan, time) = (planned.clone(), computing.clone());
            let hook = move |_: Stage, simulation: &mut Simulation| {
                *time.lock().unwrap() += Duration::from_millis(10);
                tamper(&plan, simulation)
            };
            Tampered::start(world, options, progress, Arc::new(hook))
        });
        adjust(&mut setup);

        let (speed, backup_folder) = (Speed(60.0), folder.path().join("backups"));
        let startup = StartupOptions {
            origin,
            file,
            notices: Vec::new(),
            file_to_ask_about: None,
            is_lossy: false,
            view: View::Density,
            speed,
            is_running: false,
            check: None,
            backup_folder: Some(backup_folder.clone()),
        };
        let mailbox = Arc::new(Mailbox::new(|| {}));
        let player = Player::new(startup, setup, mailbox.clone(), &Progress::default()).unwrap();
        let machine = Machine {
            adapters: Vec::new(),
            free_memory: 1 << 30,
            clipboard_bytes: 10_000,
        };
        let mut model = Model::new(
            mailbox.take().status.unwrap(),
            Layout::new(false, false),
            Default::default(),
            machine,
        );
        model.dialogs.backups = Backup::find_abandoned(&backup_folder);
        Self {
            model,
            player,
            folder,
            outcomes: Vec::new(),
            effects: Vec::new(),
            mailbox,
            plan,
            time,
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Returns the contents of a file in the rig's folder.
    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn world(&mut self) -> World {
        self.player.timeline().world()
    }

    /// Plans a fault to occur after a number of engine calls, or with `None` removes the plan.
    pub fn plan(&self, fault: Option<(InjectedFault, u32)>) {
        self.plan.lock().unwrap().fault = fault;
    }

    /// Applies an action, and hands its requests to the player without serving them.
    pub fn queue(&mut self, action: Action) {
        self.model.apply(action);
        self.deliver();
    }

    /// Applies an action, and serves all the requests that follow from it.
    pub fn act(&mut self, action: Action) {
        self.queue(action);
        self.serve();
    }

    pub fn send(&mut self, command: Command) {
        self.act(Action::Do(command));
    }

    /// Sets one cell, as an edit that is undone by itself.
    pub fn paint(&mut self, x: i128, y: i128, cell: Cell) {
        self.model.tools.gesture_number += 1;
        let edit = Edit::Stroke {
            from: [x, y],
            to: [x, y],
            radius: 0.1,
            cell: cell.into(),
        };
        self.send(Command::Edit {
            edit,
            gesture: self.model.tools.gesture_number,
        });
    }

    /// Lets the player serve requests until there are none left.
    pub fn serve(&mut self) {
        while self.player.serve_next() {
            self.handle_update();
        }
    }

    /// Lets the player do its background work, such as running the board, for this many rounds of
    /// its loop. The rounds are a tenth of a second apart.
    pub fn wait(&mut self, rounds: u32) {
        for _ in 0..rounds {
            *self.time.lock().unwrap() += Duration::from_millis(100);
            self.player.work_in_background(&Progress::default());
            self.handle_update();
        }
    }

    /// Moves the pointer to the middle of a cell.
    pub fn point_at(&mut self, x: i128, y: i128) {
        let pixel = self
            .model
            .viewport
            .camera
            .pixel_of(Position::middle_of(Rect::cell(x, y)));
        self.act(Action::Point(Some(pixel)));
    }

    /// Returns whether a message that contains `words` is showing.
    pub fn has_said(&self, words: &str) -> bool {
        self.model
            .messages
            .0
            .iter()
            .any(|message| message.text.contains(words))
    }

    pub fn has_quit(&self) -> bool {
        self.effects.contains(&Effect::Quit)
    }

    fn handle_update(&mut self) {
        let update = self.mailbox.take();
        for event in &update.events {
            if let Event::Finished(_, outcome) = event {
                self.outcomes.push(outcome.clone());
            }
        }
        self.model.handle_update(update);
        self.deliver();
    }

    /// Carries out the model's requests and removals of backups, and collects its other effects.
    fn deliver(&mut self) {
        for effect in std::mem::take(&mut self.model.requests.effects) {
            match effect {
                Effect::Request(request) => {
                    self.plan
                        .lock()
                        .unwrap()
                        .requests
                        .push(request.progress.clone());
                    self.player.receive(request);
                }
                Effect::RemoveBackup(backup) => backup.remove(),
                other => self.effects.push(other),
            }
        }
    }
}
