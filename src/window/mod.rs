//! Runs the desktop window. This is the only module that uses winit. What the window shows is in
//! `crate::ui`, and the worker thread that runs the board is in `crate::playback`.
//!
//! This file runs the event loop, from a `Launch` (`launch`), and passes its events to `app`. That
//! draws with `graphics` on the surface in `screen`, paced by `frame_limiter` and timed by
//! `timing`. `native`, `icon`, `browse`, `clipboard` and `macos` deal with the desktop, and
//! `input_queue` keeps quick clicks apart.

mod app;
mod browse;
mod clipboard;
mod frame_limiter;
mod graphics;
mod icon;
mod input_queue;
mod launch;
#[cfg(target_os = "macos")]
mod macos;
mod native;
mod screen;
mod timing;

pub(crate) use launch::{Launch, Open};
pub(crate) use timing::FrameTimes;

use crate::playback::Summary;
use crate::{Error, Result};
use app::App;
use launch::Wake;
use std::time::Instant;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};

/// A handle with which another thread can close the window.
pub(crate) struct ShutdownHandle(EventLoopProxy<Wake>);

impl ShutdownHandle {
    /// Closes the window without asking, and keeps its unsaved edits for the next start.
    pub fn end(&self) {
        let _ = self.0.send_event(Wake::End);
    }
}

/// Shows the window until it is closed, and returns its final state and its frame times. Before the
/// window opens, `take_shutdown_handle` is given a handle that can close it.
pub(crate) fn run(
    launch: Launch,
    take_shutdown_handle: impl FnOnce(ShutdownHandle),
) -> Result<(Summary, FrameTimes)> {
    let advice =
        "run it on a desktop or under xvfb-run; `soupglass run`, `compare` and `render` need none";
    let mut builder = EventLoop::<Wake>::with_user_event();
    // The default menu would take Cmd+Q, and end the program without asking about edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    // winit's own message is dropped, because it names a line of winit's source, which helps
    // nobody.
    let event_loop = builder.build().map_err(|_| {
        Error::machine(format!("there is no display to open a window on; {advice}"))
    })?;
    #[cfg(target_os = "macos")]
    macos::accept_files(event_loop.create_proxy());
    take_shutdown_handle(ShutdownHandle(event_loop.create_proxy()));
    let mut handler = Handler {
        proxy: event_loop.create_proxy(),
        launch: Some(launch),
        app: None,
        result: None,
    };
    event_loop
        .run_app(&mut handler)
        .map_err(|error| Error::machine(format!("the display failed: {error}")))?;
    handler.result.unwrap_or_else(|| {
        Err(Error::machine(
            "the display closed before the window opened",
        ))
    })
}

/// The receiver of winit's callbacks. It creates the `App` once winit allows a window to be opened.
struct Handler {
    proxy: EventLoopProxy<Wake>,
    /// The window's description, until the `App` is made from it.
    launch: Option<Launch>,
    app: Option<App>,
    /// The result for [`run`] to return. The first one that is set counts.
    result: Option<Result<(Summary, FrameTimes)>>,
}

impl Handler {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        self.result.get_or_insert(Err(error));
        event_loop.exit();
    }
}

impl ApplicationHandler<Wake> for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self
            .launch
            .take()
            .map(|launch| App::new(event_loop, self.proxy.clone(), launch))
        {
            Some(Ok(app)) => self.app = Some(app),
            Some(Err(error)) => self.fail(event_loop, error),
            None => {}
        }
    }

    fn window_event(
        &mut self,
        event_loop: &ActiveEventLoop,
        id: winit::window::WindowId,
        event: WindowEvent,
    ) {
        if let Some(Err(error)) = self
            .app
            .as_mut()
            .map(|app| app.handle(event_loop, id, &event))
        {
            self.fail(event_loop, error);
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, wake: Wake) {
        let Some(app) = &mut self.app else { return };
        match wake {
            Wake::Update => {}
            Wake::Act(action) => app.act(action),
            Wake::End => app.end(),
            Wake::ScreenReader(event) => app.handle_screen_reader(event),
        }
        app.redraw_soon();
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(app) = &mut self.app else { return };
        let next = app.tick(Instant::now());
        event_loop.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        if app.is_closing() {
            event_loop.exit();
        }
    }

    /// Drops the `App` here, because the window and its clipboard must go while the display is
    /// still connected.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(finished) = self.app.take().map(App::finish) {
            self.result.get_or_insert(finished);
        }
    }
}
