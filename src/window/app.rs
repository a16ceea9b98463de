//! Joins the window, the model and the worker, and carries out the model's effects.

use super::graphics::Graphics;
use super::{FrameTimes, Launch, Wake, browse, icon};
use crate::playback::{Command, Session, Worker};
use crate::ui::{self, Action, Effect, Machine, Model, Purpose};
use crate::{EngineOptions, Error, Result, memory};
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::{Fullscreen, Window, WindowId};

/// A device that is lost this often is not coming back.
const MAX_RECOVERIES: u32 = 5;

pub(super) struct App {
    /// `None` only while it is being made anew.
    graphics: Option<Graphics>,
    window: Arc<Window>,
    input: egui_winit::State,
    model: Model,
    worker: Worker,
    proxy: EventLoopProxy<Wake>,
    times: FrameTimes,
    title: String,
    is_occluded: bool,
    recoveries: u32,
    redraw_at: Option<Instant>,
    quit_at: Option<Instant>,
    pub is_quitting: bool,
}

fn new_input(window: &Window) -> egui_winit::State {
    let context = egui::Context::default();
    ui::style(&context);
    egui_winit::State::new(context, egui::ViewportId::ROOT, window, Some(window.scale_factor() as f32), None, None)
}

/// `size` is in pixels.
fn open_window(event_loop: &ActiveEventLoop, size: Option<PhysicalSize<u32>>) -> Result<Arc<Window>> {
    let attributes = Window::default_attributes().with_title("Soupglass").with_window_icon(icon::icon());
    // Desktops find the program's entry and icon by this name.
    #[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
    let attributes =
        winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "soupglass", "soupglass");
    let screen = event_loop.primary_monitor().map(|monitor| monitor.size().to_logical::<u32>(monitor.scale_factor()));
    let usual = screen
        .filter(|screen| screen.width > 0)
        .map_or(LogicalSize::new(1280, 800), |screen| LogicalSize::new(screen.width.min(1280), screen.height.min(800)));
    let attributes = match size {
        Some(size) => attributes.with_inner_size(size),
        None => attributes.with_inner_size(usual),
    };
    event_loop
        .create_window(attributes)
        .map(Arc::new)
        .map_err(|error| Error::machine(format!("cannot open a window: {error}")))
}

impl App {
    pub fn new(event_loop: &ActiveEventLoop, proxy: EventLoopProxy<Wake>, launch: Launch) -> Result<Self> {
        let window = open_window(event_loop, launch.size.map(|size| PhysicalSize::new(size.width, size.height)))?;
        let graphics = Graphics::new(event_loop, &window, launch.engine.adapter.as_deref())?;
        let machine = Machine { adapters: graphics.adapters.clone(), free_memory: memory::available() };
        let engine = EngineOptions { gpu: graphics.is_chosen_adapter.then(|| graphics.gpu.clone()), ..launch.engine };
        let mut session = Session::new(launch.origin, engine, launch.view, launch.history_cap.into())?;
        session.set_compare(launch.compares)?;
        let waker = proxy.clone();
        let (worker, status) = Worker::spawn(session, launch.settings.speed, launch.is_running, move || {
            drop(waker.send_event(Wake::News))
        })?;
        let mut model = Model::new(status, launch.settings, machine);
        model.file = launch.file;
        launch.notices.iter().for_each(|notice| model.tell(notice, false));
        window.request_redraw();
        Ok(Self {
            graphics: Some(graphics),
            input: new_input(&window),
            window,
            model,
            worker,
            proxy,
            times: FrameTimes::default(),
            title: String::new(),
            is_occluded: false,
            recoveries: 0,
            redraw_at: None,
            quit_at: launch.quit_after.and_then(|after| Instant::now().checked_add(after)),
            is_quitting: false,
        })
    }

    fn is_hidden(&self) -> bool {
        let size = self.window.inner_size();
        self.is_occluded || size.width == 0 || size.height == 0 || self.window.is_minimized() == Some(true)
    }

    pub fn redraw_soon(&mut self) {
        if self.is_hidden() {
            // A save may end, and let the window close, while nobody is looking.
            self.model.hear(self.worker.news());
            self.carry_out_effects();
        } else {
            self.window.request_redraw();
        }
    }

    /// Does what has fallen due, and returns when the next thing will.
    pub fn tick(&mut self, now: Instant) -> Option<Instant> {
        self.is_quitting |= self.quit_at.is_some_and(|time| time <= now);
        if self.redraw_at.take_if(|time| *time <= now).is_some() {
            self.redraw_soon();
        }
        self.redraw_at.into_iter().chain(self.quit_at).min()
    }

    pub fn act(&mut self, action: Action) {
        self.model.apply(action);
        self.carry_out_effects();
    }

    pub fn handle(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: &WindowEvent) -> Result<()> {
        if id != self.window.id() {
            return Ok(());
        }
        let mut needs_redraw = self.input.on_window_event(&self.window, event).repaint;
        match event {
            WindowEvent::RedrawRequested => return self.redraw(event_loop),
            WindowEvent::CloseRequested => self.act(Action::Quit),
            WindowEvent::Destroyed => self.is_quitting = true,
            WindowEvent::DroppedFile(path) => self.act(Action::Chose(Purpose::Open, path.clone())),
            WindowEvent::Occluded(is_occluded) => (self.is_occluded, needs_redraw) = (*is_occluded, true),
            _ => {}
        }
        if needs_redraw {
            self.redraw_soon();
        }
        Ok(())
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        if self.is_quitting || self.is_hidden() {
            return Ok(());
        }
        if self.graphics.as_ref().is_none_or(|graphics| graphics.gpu.check().is_err()) {
            self.recover(event_loop)?;
        }
        let started = Instant::now();
        self.model.hear(self.worker.news());
        let (context, mut scene) = (self.input.egui_ctx().clone(), ui::Scene::default());
        let mut output =
            context.run_ui(self.input.take_egui_input(&self.window), |ui| scene = ui::show(ui, &mut self.model));
        // Before drawing, so that the worker prepares the next frame meanwhile.
        self.carry_out_effects();
        self.input.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        let mut delay = output
            .viewport_output
            .get(&egui::ViewportId::ROOT)
            .map_or(Duration::MAX, |viewport| viewport.repaint_delay);
        let title = self.model.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        match self.graphics.as_mut().map(|graphics| graphics.draw(&context, output, &scene, self.model.settings)) {
            Some(Ok(true)) => {}
            Some(Err(error)) if self.graphics.as_ref().is_some_and(|graphics| graphics.gpu.check().is_ok()) => {
                return Err(error);
            }
            _ => delay = delay.min(Duration::from_millis(15)),
        }
        self.times.record(started, self.model.status.is_running);
        self.redraw_at = Instant::now().checked_add(delay);
        Ok(())
    }

    /// Starts afresh on a new device. egui's textures went with the old one, so egui starts afresh too,
    /// and the old swapchain may never let go of its window.
    fn recover(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let lost = self.graphics.take().map(|graphics| (graphics.gpu.name(), graphics.gpu.check()));
        let Some((name, Err(fault))) = lost else { return Ok(()) };
        self.recoveries += 1;
        if self.recoveries > MAX_RECOVERIES {
            return Err(fault);
        }
        let window = open_window(event_loop, Some(self.window.inner_size()))?;
        self.window.outer_position().into_iter().for_each(|position| window.set_outer_position(position));
        window.set_fullscreen(self.window.fullscreen());
        (self.input, self.title) = (new_input(&window), String::new());
        self.window = window;
        let graphics = Graphics::new(event_loop, &self.window, Some(&name))
            .or_else(|_| Graphics::new(event_loop, &self.window, None))?;
        self.worker.send(Command::Display(graphics.gpu.clone()));
        self.graphics = Some(graphics);
        self.model.tell(format_args!("{fault}; the window has been set up again"), false);
        Ok(())
    }

    fn carry_out_effects(&mut self) {
        for effect in std::mem::take(&mut self.model.effects) {
            match effect {
                Effect::Worker(command) => self.worker.send(command),
                Effect::Browse(purpose, path) => browse::ask(&self.window, purpose, &path, self.proxy.clone()),
                Effect::SetClipboard(text) => self.input.set_clipboard_text(text),
                Effect::ReadClipboard => {
                    let action = self
                        .input
                        .clipboard_text()
                        .map_or(Action::Complain("the clipboard holds no text".into()), Action::Paste);
                    let _ = self.proxy.send_event(Wake::Act(action));
                }
                Effect::Fullscreen => self
                    .window
                    .set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None))),
                Effect::Quit => self.is_quitting = true,
            }
        }
    }

    pub fn finish(self) -> Result<(Session, FrameTimes)> {
        Ok((self.worker.finish()?, self.times))
    }
}
