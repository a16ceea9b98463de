//! Defines `App`, which connects the open window to the model and the worker.
//!
//! The *model* (`crate::ui`) is the state of the interface. It turns the user's actions into
//! *effects*, such as a request to the worker or a file dialog, and `App` carries those out. The
//! *worker* (`crate::playback`) is the thread that runs the board and sends updates back.
//! `recovery.rs` sets the window up again if its GPU fails.

mod recovery;

use super::frame_limiter::FrameLimiter;
use super::graphics::{Graphics, Look};
use super::input_queue::InputQueue;
use super::launch::{Launch, Wake};
use super::native::{open_window, show_with_egui};
use super::{FrameTimes, browse, clipboard, native};
use crate::gpu::WeakGpu;
use crate::playback::{Backup, CloseMode, Command, Event, Summary, Task, Worker};
use crate::ui::{Action, Effect, Interface, Layout, Machine, Model, Preferences, Purpose};
use crate::{Error, Result, injection, memory, ui};
use egui_winit::accesskit_winit;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::{Window, WindowId};

/// The delay before a frame that could not be finished is tried again.
const RETRY: Duration = Duration::from_millis(15);

/// The state of a window that is waiting for the worker's first board. The model is made from it.
struct Start {
    machine: Machine,
    /// The folder in which earlier windows may have left unsaved edits.
    backup_folder: Option<PathBuf>,
    /// The time for which the window stays open once the first board is there.
    quit_after: Option<Duration>,
    /// The work that the worker is doing, for the start screen to show.
    task: Option<Task>,
    /// The events that arrived before there was a model to receive them.
    events: Vec<Event>,
    /// The actions that did so, such as opening a file that was dropped on the window.
    actions: Vec<Action>,
}

/// The stage that the window is in: before its first board, or after.
enum Stage {
    Starting(Start),
    Showing(Box<Model>),
}

/// The open window, with everything that draws it and feeds it.
pub(super) struct App {
    /// The GPU side of the window. It is `None` only while it is being replaced after a failure.
    graphics: Option<Graphics>,
    window: Arc<Window>,
    input: egui_winit::State,
    input_queue: InputQueue,
    stage: Stage,
    interface: Interface,
    /// The layout of panels that the model starts with.
    first_layout: Layout,
    /// The preferences that the model starts with. Only changes from them are saved.
    first_preferences: Preferences,
    preferences_path: Option<PathBuf>,
    /// The window's size when the first board arrived. It is kept so that only a size which the
    /// user has chosen since then is remembered.
    first_size: Option<[u32; 2]>,
    worker: Worker,
    /// The handle through which other threads wake the event loop.
    proxy: EventLoopProxy<Wake>,
    times: FrameTimes,
    limiter: FrameLimiter,
    /// The title that the window has now.
    title: String,
    is_occluded: bool,
    /// Whether the worker has last been told that the window is hidden.
    was_hidden: bool,
    /// Whether the window was last asked to fill the screen.
    fills_screen: bool,
    recovery: Recovery,
    /// The time at which the next frame is due, if one is.
    redraw_at: Option<Instant>,
    /// The time at which `--quit-after` closes the window.
    quit_at: Option<Instant>,
    /// What happens to unsaved edits. It is set once the window is to close.
    close_mode: Option<CloseMode>,
}

/// The record of the graphics failures that the window has had.
#[derive(Default)]
struct Recovery {
    /// The number of failures so far.
    count: u32,
    /// The names of adapters that stopped drawing although their devices were not lost. They are
    /// not tried again.
    excluded: Vec<String>,
    /// The failure from which the window is recovering now.
    loss: Option<GraphicsFailure>,
}

/// A failure of the graphics from which the window has not yet recovered.
struct GraphicsFailure {
    fault: Error,
    /// The name of the adapter that failed.
    adapter: String,
    /// A weak handle to the lost device, or `None` if only the drawing failed.
    lost_device: Option<WeakGpu>,
    since: Instant,
    /// Whether the worker has been told to let go of the device.
    has_told_worker: bool,
}

impl App {
    /// Opens the window, sets up its graphics, and starts the worker on the first board.
    pub fn new(
        event_loop: &ActiveEventLoop,
        proxy: EventLoopProxy<Wake>,
        launch: Launch,
    ) -> Result<Self> {
        let Launch {
            open,
            mut setup,
            layout,
            preferences,
            preferences_path,
            backup_folder,
            size,
            quit_after,
        } = launch;
        let window = open_window(
            event_loop,
            size.map(|size| PhysicalSize::new(size.width, size.height)),
            preferences.window,
        )?;
        let input = show_with_egui(event_loop, &window, &proxy);
        let fills_screen = layout.is_fullscreen || layout.starts_ambient;
        native::fill_screen(&window, fills_screen);
        let mut notices = Vec::new();
        let graphics = Graphics::new(
            event_loop,
            &window,
            setup.options.adapter.as_deref(),
            &[],
            &mut notices,
        )?;
        for notice in &notices {
            setup.options.listener.notify(notice);
        }
        let events = notices.into_iter().map(Event::Notice).collect();
        let machine = Machine {
            adapters: graphics.adapters.clone(),
            free_memory: memory::available(),
            clipboard_bytes: clipboard::most_bytes(&window),
        };
        setup.options.gpu = graphics.is_chosen_adapter.then(|| graphics.gpu.clone());
        let waker = proxy.clone();
        let worker = Worker::spawn(open, setup, move || {
            let _ = waker.send_event(Wake::Update);
        })?;
        window.request_redraw();
        let mut limiter = FrameLimiter::new(Instant::now());
        limiter.set_refresh_rate(native::refresh_rate(&window));
        Ok(Self {
            graphics: Some(graphics),
            input,
            input_queue: InputQueue::default(),
            window,
            stage: Stage::Starting(Start {
                machine,
                backup_folder,
                quit_after,
                task: None,
                events,
                actions: Vec::new(),
            }),
            interface: Interface::default(),
            first_layout: layout,
            first_preferences: preferences,
            preferences_path,
            first_size: None,
            worker,
            proxy,
            times: FrameTimes::default(),
            limiter,
            title: String::new(),
            is_occluded: false,
            was_hidden: false,
            fills_screen,
            recovery: Recovery::default(),
            redraw_at: None,
            quit_at: None,
            close_mode: None,
        })
    }

    pub fn is_closing(&self) -> bool {
        self.close_mode.is_some()
    }

    /// Closes without asking, and keeps any unsaved edits for the next start.
    pub fn end(&mut self) {
        self.close_mode.get_or_insert(CloseMode::KeepEdits);
    }

    /// Passes the worker's latest update to the model. The first update that has a board creates
    /// the model.
    fn handle_update(&mut self) {
        let mut update = self.worker.take_update();
        if let Stage::Starting(start) = &mut self.stage {
            start.task.clone_from(&update.task);
            start.events.append(&mut update.events);
            let Some(status) = update.status.clone() else {
                return;
            };
            update.events = std::mem::take(&mut start.events);
            let mut model = Model::new(
                status,
                self.first_layout,
                self.first_preferences.clone(),
                start.machine.clone(),
            );
            self.first_size = native::chosen_size(&self.window);
            model.dialogs.backups = start
                .backup_folder
                .as_deref()
                .map(Backup::find_abandoned)
                .unwrap_or_default();
            self.quit_at = start
                .quit_after
                .and_then(|after| Instant::now().checked_add(after));
            for action in start.actions.drain(..) {
                let _ = self.proxy.send_event(Wake::Act(action));
            }
            self.stage = Stage::Showing(Box::new(model));
        }
        if let Stage::Showing(model) = &mut self.stage {
            model.handle_update(update);
        }
    }

    fn is_hidden(&self) -> bool {
        let size = self.window.inner_size();
        self.is_occluded
            || size.width == 0
            || size.height == 0
            || self.window.is_minimized() == Some(true)
    }

    /// Asks for a frame as soon as the frame limiter allows one. A hidden window draws nothing, and
    /// only handles the worker's update.
    pub fn redraw_soon(&mut self) {
        let is_hidden = self.is_hidden();
        if matches!(self.stage, Stage::Showing(_))
            && std::mem::replace(&mut self.was_hidden, is_hidden) != is_hidden
        {
            self.act(Action::Do(Command::Hidden(is_hidden)));
        }
        if is_hidden {
            // A save may finish, and so let the window close, while the window is hidden.
            self.handle_update();
            self.carry_out_effects();
            if matches!(self.stage, Stage::Starting(_)) {
                self.redraw_at = Some(Instant::now() + RETRY);
            }
        } else if Instant::now() < self.limiter.next_frame() {
            self.redraw_at = Some(self.limiter.next_frame());
        } else {
            self.window.request_redraw();
        }
    }

    /// Closes or redraws the window if that is due, and returns the time of the next deadline.
    pub fn tick(&mut self, now: Instant) -> Option<Instant> {
        if self.quit_at.is_some_and(|time| time <= now) || self.worker.has_stopped() {
            self.close_mode.get_or_insert(CloseMode::DropEdits);
        }
        if self.redraw_at.take_if(|time| *time <= now).is_some() {
            self.redraw_soon();
        }
        self.redraw_at.into_iter().chain(self.quit_at).min()
    }

    /// Applies `action` to the model and carries out its effects. Before there is a model, quitting
    /// works at once, and any other action waits for the model.
    pub fn act(&mut self, action: Action) {
        match &mut self.stage {
            Stage::Showing(model) => model.apply(action),
            Stage::Starting(_) if action == Action::Quit => self.end(),
            Stage::Starting(start) => start.actions.push(action),
        }
        self.carry_out_effects();
    }

    /// Handles a screen reader's arrival, its departure, or its use of a control.
    pub fn handle_screen_reader(&mut self, event: accesskit_winit::Event) {
        use accesskit_winit::WindowEvent::{
            AccessibilityDeactivated, ActionRequested, InitialTreeRequested,
        };
        match event.window_event {
            _ if event.window_id != self.window.id() => {}
            InitialTreeRequested => self.input.egui_ctx().enable_accesskit(),
            ActionRequested(request) => self.input.on_accesskit_action_request(request),
            AccessibilityDeactivated => self.input.egui_ctx().disable_accesskit(),
        }
    }

    /// Handles an event from winit. It ignores the events of a window that has been replaced.
    pub fn handle(
        &mut self,
        event_loop: &ActiveEventLoop,
        id: WindowId,
        event: &WindowEvent,
    ) -> Result<()> {
        if id != self.window.id() {
            return Ok(());
        }
        let mut needs_redraw = clipboard::pass_event(&mut self.input, &self.window, event);
        match event {
            WindowEvent::RedrawRequested => return self.redraw(event_loop),
            WindowEvent::CloseRequested => {
                self.act(Action::Quit);
                if !self.is_closing() {
                    native::restore(&self.window);
                }
            }
            WindowEvent::Destroyed => self.end(),
            WindowEvent::DroppedFile(path) => self.act(Action::Chose(Purpose::Open, path.clone())),
            WindowEvent::Resized(_) => {
                // The desktop has its own ways into and out of the full screen.
                if let Stage::Showing(model) = &mut self.stage
                    && model.ambient.is_none()
                {
                    self.fills_screen = self.window.fullscreen().is_some();
                    model.layout.is_fullscreen = self.fills_screen;
                }
                let size =
                    native::chosen_size(&self.window).filter(|&size| Some(size) != self.first_size);
                if let (Stage::Showing(model), Some(size)) = (&mut self.stage, size) {
                    model.preferences.window = Some(size);
                    self.first_size = None;
                }
            }
            WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } => {
                self.limiter
                    .set_refresh_rate(native::refresh_rate(&self.window));
            }
            WindowEvent::Occluded(is_occluded) => {
                self.is_occluded = *is_occluded;
                needs_redraw = true;
            }
            _ => {}
        }
        if needs_redraw {
            self.redraw_soon();
        }
        Ok(())
    }

    /// Runs egui for one frame, draws the frame, and schedules the next one.
    fn redraw(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        if self.was_hidden {
            self.redraw_soon();
        }
        if self.is_closing() || self.is_hidden() {
            return Ok(());
        }
        if !self.recover_graphics(event_loop)? {
            self.redraw_at = Some(Instant::now() + RETRY);
            return Ok(());
        }
        let started = Instant::now();
        self.limiter.begin_frame(started);
        self.handle_update();
        let context = self.input.egui_ctx().clone();
        let (mut scene, mut has_given_up) = (ui::Scene::default(), false);
        let mut input = self.input.take_egui_input(&self.window);
        input.events = self.input_queue.next_batch(input.events);
        #[cfg(target_os = "macos")]
        (input.events.iter()).for_each(|event| super::macos::hide_on_shortcut(event_loop, event));
        assert!(
            !injection::should_inject("window-panic"),
            "an injected fault"
        );
        if !self.input_queue.is_empty() {
            context.request_repaint();
        }
        let mut output = context.run_ui(input, |ui| match &mut self.stage {
            Stage::Starting(start) => has_given_up |= ui::show_start(ui, start.task.as_ref()),
            Stage::Showing(model) => scene = self.interface.show(ui, model),
        });
        if has_given_up {
            self.end();
        }
        // The effects come before the drawing, so that the worker prepares the next frame
        // meanwhile.
        self.carry_out_effects();
        self.input
            .handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        let mut delay = output
            .viewport_output
            .get(&egui::ViewportId::ROOT)
            .map_or(Duration::MAX, |viewport| viewport.repaint_delay);

        let look = match &self.stage {
            Stage::Starting(_) => Look {
                palette: self.first_preferences.palette,
                blends_frames: false,
            },
            Stage::Showing(model) => Look {
                palette: model.preferences.palette,
                blends_frames: model.layout.reduces_flicker
                    || model
                        .ambient
                        .as_ref()
                        .is_some_and(|ambient| ambient.is_fading()),
            },
        };
        let graphics = self
            .graphics
            .as_mut()
            .expect("they have just been checked or made anew");
        match graphics.draw(&context, output, &scene, look) {
            Ok(true) => {}
            Err(error) if graphics.gpu.check().is_ok() => return Err(error),
            // A lost device is no error here, because the next frame recovers from it.
            Ok(false) | Err(_) => delay = delay.min(RETRY),
        }
        self.redraw_at = Instant::now().checked_add(delay);
        if let Stage::Showing(model) = &self.stage {
            self.times.record(started, model.status.is_running);
            let title = model.title();
            if title != self.title {
                self.window.set_title(&title);
                self.title = title;
            }
        }
        Ok(())
    }

    /// Carries out the effects that the model has queued.
    fn carry_out_effects(&mut self) {
        let Stage::Showing(model) = &mut self.stage else {
            return;
        };
        let fills_screen = model.layout.is_fullscreen || model.ambient.is_some();
        if std::mem::replace(&mut self.fills_screen, fills_screen) != fills_screen {
            native::fill_screen(&self.window, fills_screen);
        }
        for effect in std::mem::take(&mut model.requests.effects) {
            match effect {
                Effect::Request(request) => self.worker.send(request),
                Effect::AskForFrame(request) => self.worker.ask_for_frame(request),
                Effect::RemoveBackup(backup) => backup.remove(),
                Effect::Browse(purpose, path) => {
                    browse::ask(&self.window, purpose, &path, self.proxy.clone())
                }
                Effect::SetClipboard(text, cut) => {
                    if !clipboard::set_text(&mut self.input, &self.window, text) {
                        let _ = self
                            .proxy
                            .send_event(Wake::Act(Action::ClipboardRefused(cut)));
                    }
                }
                Effect::ReadClipboard(use_of_it) => {
                    let action = use_of_it.action(self.input.clipboard_text().unwrap_or_default());
                    let _ = self.proxy.send_event(Wake::Act(action));
                }
                Effect::Quit => {
                    self.close_mode.get_or_insert(CloseMode::DropEdits);
                }
            }
        }
    }

    /// Saves the preferences, stops the worker, and returns the final state and the frame times.
    pub fn finish(self) -> Result<(Summary, FrameTimes)> {
        // Without a close mode the window has failed. The user did not choose to close it, so the
        // edits are kept.
        let close_mode = self.close_mode.unwrap_or(CloseMode::KeepEdits);
        if let Stage::Showing(model) = &self.stage {
            model
                .requests
                .cancel_for_closing(close_mode == CloseMode::KeepEdits);
            if let Some(path) = &self.preferences_path
                && let Err(error) = model
                    .preferences
                    .save_changes(&self.first_preferences, path)
            {
                log::warn!("cannot keep the settings: {error}");
            }
        }
        Ok((self.worker.close(close_mode)?, self.times))
    }
}
